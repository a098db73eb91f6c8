package headgate.core.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.ProxyHeader.Progress;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProxyHeaderTest {
    private static final String REQUEST = "GET / HTTP/1.1\r\n";
    private static final String V4 = "c0000207 c0000201 1388 0050";
    private static final String V6 = "20010db8000000000000000000000007" + "0".repeat(32) + "13880050";

    record Case(String header, String expected) {}

    private static String binary(String hex) {
        return "\r\n\r\n\0\r\nQUIT\n" + new String(HexFormat.of().parseHex(hex.replace(" ", "")), ISO_8859_1);
    }

    static List<Case> cases() {
        return List.of(
                new Case("PROXY TCP4 192.0.2.7 192.0.2.1 5000 80\r\n", "192.0.2.7"),
                new Case("PROXY TCP6 2001:db8::7 ::1 5000 80\r\n", "2001:db8:0:0:0:0:0:7"),
                new Case("PROXY TCP6 ::ffff:192.0.2.7 ::1 5000 80\r\n", "192.0.2.7"),
                new Case("PROXY UNKNOWN\r\n", "127.0.0.1"),
                new Case("PROXY UNKNOWN " + "f".repeat(91) + "\r\n", "127.0.0.1"),
                new Case(binary("21 11 000c" + V4), "192.0.2.7"),
                new Case(binary("21 21 0024" + V6), "2001:db8:0:0:0:0:0:7"),
                new Case(binary("21 11 0019" + V4 + "04 0002 0000 20 0005 01 00000000"), "192.0.2.7 over TLS"),
                new Case(binary("21 11 020c" + V4 + "04 01fd" + "20".repeat(509)), "192.0.2.7"),
                new Case(binary("20 00 0000"), "127.0.0.1"),
                new Case(binary("20 11 000c" + V4), "127.0.0.1"),
                new Case("", "malformed"),
                new Case("PROXY UNKNOWN " + "f".repeat(92) + "\r\n", "malformed"),
                new Case("PROXY TCP4 shop.test 192.0.2.1 5000 80\r\n", "malformed"),
                new Case("PROXY TCP4 192.0.2.777 192.0.2.1 5000 80\r\n", "malformed"),
                new Case("PROXY TCP4 192.0.2.7 192.0.2.1 5000\r\n", "malformed"),
                new Case("PROXY TCP4 192.0.2.7 192.0.2.1 5000 80\n", "malformed"),
                new Case(binary("31 11 000c" + V4), "malformed"),
                new Case(binary("21 21 000c" + V4), "malformed"),
                new Case(binary("21 11 ffff"), "malformed"));
    }

    /** Who the client is. Unless the header is malformed, the request behind it must be left untouched. */
    private static String read(String header, int pieceSize) {
        var peer = new AtomicReference<>(new Peer(InetAddress.getLoopbackAddress(), false));
        ProxyHeader reader = new ProxyHeader(peer.get(), peer::set);
        ByteBuffer all = ByteBuffer.wrap((header + REQUEST).getBytes(ISO_8859_1));
        Progress progress = Progress.UNFINISHED;
        while (progress == Progress.UNFINISHED && all.position() < all.capacity()) {
            progress = reader.read(all.limit(Math.min(all.capacity(), all.position() + pieceSize)));
        }
        if (progress != Progress.DONE) {
            return progress == Progress.MALFORMED ? "malformed" : "unfinished";
        }
        return all.position() != header.length()
                ? "ends at " + all.position()
                : peer.get().text() + (peer.get().secure() ? " over TLS" : "");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("cases")
    void aHeaderReadsTheSameHoweverItArrives(Case given) {
        for (int pieceSize : new int[] {1, 2, 7, 16, 5000}) {
            assertThat(read(given.header, pieceSize)).isEqualTo(given.expected);
        }
    }

    @Property(seed = "7", tries = 3000)
    void noChangedByteThrowsOrDependsOnThePieces(
            @ForAll @IntRange(max = 10) int which, @ForAll @IntRange(max = 60) int at, @ForAll byte value) {
        char[] header = cases().get(which).header.toCharArray();
        header[at % header.length] = (char) (value & 0xFF);

        assertThat(read(new String(header), 1)).isEqualTo(read(new String(header), 5000));
    }
}
