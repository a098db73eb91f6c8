package headgate.core.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class Http1CheckTest {
    @Provide
    Arbitrary<List<String>> interimResponses() {
        return Combinators.combine(
                        Arbitraries.of("100 Continue", "102", "103 Early Hints"),
                        Arbitraries.of("", "Link: </a.css>\n", "X-Note: HTTP/1.1 200\nLink: </b>\n"),
                        Arbitraries.of("\r\n", "\n"))
                .as((status, fields, lineEnd) -> ("HTTP/1.1 " + status + "\n" + fields + "\n").replace("\n", lineEnd))
                .list()
                .ofMaxSize(8);
    }

    @Property(seed = "31", tries = 100)
    void theFinalStatusCounts(
            @ForAll("interimResponses") List<String> interim, @ForAll @IntRange(min = 200, max = 599) int status)
            throws IOException {
        assertThat(statusOf(String.join("", interim) + "HTTP/1.1 " + status + " Final\r\n\r\n"))
                .isEqualTo(status);
    }

    @Property(seed = "32", tries = 50)
    void anAnswerThatEndsBeforeItsFinalStatusFails(
            @ForAll("interimResponses") List<String> interim, @ForAll @IntRange(min = 1, max = 40) int missing) {
        String whole = String.join("", interim) + "HTTP/1.1 200";

        assertThatThrownBy(() -> statusOf(whole.substring(0, Math.max(0, whole.length() - missing))))
                .isInstanceOf(ProtocolException.class);
    }

    private static int statusOf(String answer) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket check = new Socket(listener.getInetAddress(), listener.getLocalPort());
                Socket server = listener.accept()) {
            server.getOutputStream().write(answer.getBytes(ISO_8859_1));
            server.shutdownOutput();
            return Http1Check.status(check, "shop.test", "/healthz");
        }
    }
}
