package headgate.core.tls;

import java.io.ByteArrayOutputStream;
import java.security.PublicKey;
import java.util.Arrays;

/** Puts a traditional "RSA PRIVATE KEY" or "EC PRIVATE KEY" in the envelope that the JDK reads (RFC 5208). */
final class Pkcs8 {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 1, 0};

    private Pkcs8() {}

    static byte[] wrap(byte[] traditional, PublicKey certified) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.writeBytes(VERSION_ZERO);
        content.writeBytes(algorithmOf(certified));
        content.writeBytes(element(OCTET_STRING, traditional));
        return element(SEQUENCE, content.toByteArray());
    }

    /** A public key's encoding opens with the algorithm and curve, which the private key shares. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] der = key.getEncoded();
        int start = der[1] >= 0 ? 2 : 2 + (der[1] & 0x7f);
        return Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
    }

    private static byte[] element(int tag, byte[] content) {
        ByteArrayOutputStream der = new ByteArrayOutputStream();
        der.write(tag);
        if (content.length > 0xff) {
            der.write(0x82);
            der.write(content.length >> 8);
        } else if (content.length > 0x7f) {
            der.write(0x81);
        }
        der.write(content.length);
        der.writeBytes(content);
        return der.toByteArray();
    }
}
