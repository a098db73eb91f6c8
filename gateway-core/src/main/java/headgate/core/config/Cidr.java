package headgate.core.config;

import java.net.InetAddress;

/** The addresses that share their first {@code bits} bits with {@code network}. */
public record Cidr(InetAddress network, int bits) {

    public Cidr {
        int most = network.getAddress().length * Byte.SIZE;
        if (bits < 0 || bits > most) {
            throw new IllegalArgumentException("the number after the slash must be from 0 to " + most);
        }
    }

    /** An IPv4 range holds no IPv6 address, and the other way round. */
    public boolean contains(InetAddress address) {
        byte[] wanted = network.getAddress();
        byte[] given = address.getAddress();
        if (wanted.length != given.length) {
            return false;
        }
        for (int i = 0, left = bits; left > 0; i++, left -= Byte.SIZE) {
            int mask = (0xFF00 >> Math.min(left, Byte.SIZE)) & 0xFF;
            if (((wanted[i] ^ given[i]) & mask) != 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return network.getHostAddress() + "/" + bits;
    }
}
