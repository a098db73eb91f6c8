package headgate.core.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the header of HAProxy's PROXY protocol, version 1 or 2, with which a load balancer starts a connection. It
 * takes no byte past the header's end.
 */
public final class ProxyHeader {
    /** How far the header has come. */
    public enum Progress {
        UNFINISHED,
        DONE,
        /** Close the connection, with no answer. */
        MALFORMED
    }

    /** Real headers of version 2 have a few hundred bytes. */
    static final int MAX_BYTES = 4096;

    private static final byte[] TEXT_START = "PROXY ".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] BINARY_START = "\r\n\r\n\0\r\nQUIT\n".getBytes(StandardCharsets.US_ASCII);
    private static final int SHORTEST_TEXT = "PROXY UNKNOWN\r\n".length();
    private static final int LONGEST_TEXT = 107;
    private static final Pattern TEXT = Pattern.compile("PROXY (?:UNKNOWN[^\r\n]*+"
            + "|(?:TCP4 ((?:\\d{1,3}\\.){3}\\d{1,3})|TCP6 ([\\p{XDigit}.]*+:[\\p{XDigit}:.]++)) [\\p{XDigit}:.]++"
            + " \\d{1,5} \\d{1,5})\r\n");

    private static final int BINARY_HEAD = 16;
    private static final int LOCAL = 0x20;
    private static final int PROXY = 0x21;
    private static final int IPV4 = 1;
    private static final int IPV6 = 2;
    private static final int UNIX = 3;
    private static final int PORTS = 4;
    private static final int TLS_ENTRY = 0x20;

    private final Peer balancer;
    private final Consumer<Peer> onClient;
    private byte[] bytes = new byte[LONGEST_TEXT];
    private int size;

    /** {@code onClient} is not called for a connection of the balancer's own, such as a health check. */
    public ProxyHeader(Peer balancer, Consumer<Peer> onClient) {
        this.balancer = balancer;
        this.onClient = onClient;
    }

    /** How many more bytes surely belong to the header, for an engine that cannot put bytes back. */
    public int wanted() {
        if (size < SHORTEST_TEXT) {
            return SHORTEST_TEXT - size;
        }
        if (bytes[0] == TEXT_START[0]) {
            return bytes[size - 1] == '\n' ? 0 : bytes[size - 1] == '\r' ? 1 : 2;
        }
        return BINARY_HEAD
                - size
                + (size < BINARY_HEAD ? 0 : ByteBuffer.wrap(bytes).getChar(BINARY_HEAD - 2));
    }

    /** Takes what belongs to the header, and leaves the rest of the input. */
    public Progress read(ByteBuffer input) {
        while (wanted() > 0) {
            if (!input.hasRemaining()) {
                return Progress.UNFINISHED;
            }
            int more = Math.min(wanted(), input.remaining());
            if (size + more > bytes.length) {
                bytes = Arrays.copyOf(bytes, size + wanted());
            }
            input.get(bytes, size, more);
            size += more;
            boolean text = startsLike(TEXT_START);
            if (!(text || startsLike(BINARY_START)) || size + wanted() > (text ? LONGEST_TEXT : MAX_BYTES)) {
                return Progress.MALFORMED;
            }
        }
        try {
            return (startsLike(TEXT_START) ? readText() : readBinary()) ? Progress.DONE : Progress.MALFORMED;
        } catch (IllegalArgumentException | UnknownHostException _) {
            return Progress.MALFORMED;
        }
    }

    private boolean startsLike(byte[] start) {
        int known = Math.min(size, start.length);
        return Arrays.equals(bytes, 0, known, start, 0, known);
    }

    private boolean readText() {
        Matcher line = TEXT.matcher(new String(bytes, 0, size, StandardCharsets.ISO_8859_1));
        if (!line.matches()) {
            return false;
        }
        String source = line.group(1) != null ? line.group(1) : line.group(2);
        if (source != null) {
            onClient.accept(new Peer(InetAddress.ofLiteral(source), balancer.secure()));
        }
        return true;
    }

    private boolean readBinary() throws UnknownHostException {
        int command = bytes[BINARY_START.length];
        int family = (bytes[BINARY_START.length + 1] >> 4) & 0xF;
        if (command != PROXY || (family != IPV4 && family != IPV6)) {
            return command == LOCAL || (command == PROXY && family <= UNIX);
        }
        int length = family == IPV4 ? 4 : 16;
        int entries = BINARY_HEAD + 2 * length + PORTS;
        if (size < entries) {
            return false;
        }
        InetAddress source = InetAddress.getByAddress(Arrays.copyOfRange(bytes, BINARY_HEAD, BINARY_HEAD + length));
        onClient.accept(new Peer(source, balancer.secure() || saysTls(entries)));
        return true;
    }

    /** True if the balancer has ended the client's TLS. Each entry is a type, two bytes of length, and a value. */
    private boolean saysTls(int firstEntry) {
        for (int at = firstEntry;
                at + 3 < size;
                at += 3 + ByteBuffer.wrap(bytes).getChar(at + 1)) {
            if (bytes[at] == TLS_ENTRY) {
                return (bytes[at + 3] & 1) != 0;
            }
        }
        return false;
    }
}
