package headgate.core.http;

import java.net.InetAddress;

/** The other end of a client connection, with its address written out once for all of its requests. */
public record Peer(InetAddress address, String text, boolean secure) {
    public Peer(InetAddress address, boolean secure) {
        this(address, text(address), secure);
    }

    /** An IPv6 zone means nothing on another machine. */
    static String text(InetAddress address) {
        String text = address.getHostAddress();
        int zone = text.indexOf('%');
        return zone < 0 ? text : text.substring(0, zone);
    }
}
