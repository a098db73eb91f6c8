package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.http.Protocol;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompressionTest {
    private static final String GZIP = "Accept-Encoding: gzip";
    private static final String HTML = "Content-Type: text/html";

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void start() throws ConfigException {
        rig.start(Rig.pool("limit: {policy: none}")
                + "compress: true\nroutes: [{path: /secret, compress: false}, {path: /}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Accept-Encoding: br, GZIP;q=0.5 | 200 | Content-Type: text/html; charset=utf-8 | true  | true
            Accept-Encoding: *              | 404 | Content-Type: application/ld+json      | true  | true
            Accept-Encoding: gzip           | 200 | Content-Type: image/svg+xml            | true  | true
            Accept-Encoding: gzip;q=0       | 200 | Content-Type: text/html                | false | true
            Accept-Encoding: *, gzip; q=0.0 | 200 | Content-Type: text/html                | false | true
            Accept-Encoding: br, *;q=0      | 200 | Content-Type: text/html                | false | true
            Accept: */*                     | 200 | Content-Type: text/html                | false | true
            Accept-Encoding: gzip & Cache-Control: no-transform | 200 | Content-Type: text/css | false | true
            Accept-Encoding: gzip | 206 | Content-Type: text/css & Content-Range: bytes 0-999/5000       | false | true
            Accept-Encoding: gzip | 200 | Content-Type: text/css & Cache-Control: public, no-transform   | false | false
            Accept-Encoding: gzip | 200 | Content-Type: text/css & Content-Encoding: br                  | false | false
            Accept-Encoding: gzip | 200 | Content-Type: text/css & Content-Length: 255                   | false | false
            Accept-Encoding: gzip | 200 | Content-Type: text/event-stream                                | false | false
            Accept-Encoding: gzip | 200 | Content-Type: image/png                                        | false | false
            Accept-Encoding: gzip | 200 | Server: untyped                                                | false | false
            """)
    void onlyTextThatTheClientTakesIsCompressed(
            String asked, int status, String answered, boolean gzip, boolean varies) {
        Step.Relay relay = relay(rig.open("GET", "/", asked.split(" & ")), status, answered.split(" & "));
        List<String> lines = Rig.lines(relay::writeFields);

        assertThat(relay.pipe() != null).isEqualTo(gzip);
        assertThat(lines.contains("Content-Encoding: gzip")).isEqualTo(gzip);
        assertThat(lines.contains("Vary: Accept-Encoding")).isEqualTo(varies);
    }

    @Test
    void fieldsAboutThePlainBytesAreWeakenedOrDropped() {
        Step.Relay relay = relay(
                rig.open("GET", "/", GZIP),
                200,
                HTML,
                "Date: today",
                "Content-Length: 5000",
                "ETag: \"a\"",
                "Accept-Ranges: bytes",
                "Content-Digest: sha-256=:x:",
                "Vary: Cookie, accept-encoding");

        assertThat(Rig.lines(relay::writeFields))
                .containsExactly(
                        HTML,
                        "Date: today",
                        "ETag: W/\"a\"",
                        "Vary: Cookie, accept-encoding",
                        "Content-Encoding: gzip");
    }

    @Test
    void aRevalidationKeepsTheTagThatTheClientKnows() {
        for (String known : List.of("W/\"a\"", "\"a\"")) {
            Step.Relay relay = relay(rig.open("GET", "/", GZIP, "If-None-Match: " + known), 304, "ETag: \"a\"");
            assertThat(Rig.lines(relay::writeFields)).contains("ETag: " + known);
        }
    }

    @Test
    void headHttp10AndARouteThatOptsOutStayPlain() {
        assertThat(Stream.of(
                        rig.open("HEAD", "/", GZIP),
                        rig.open(new Rig.Head("GET", "/", Protocol.HTTP_1_0, false, List.of(GZIP))),
                        rig.open("GET", "/secret", GZIP)))
                .allMatch(call -> relay(call, 200, HTML).pipe() == null);
    }

    @Test
    void compressorsLeaveMemoryForOtherBodies() {
        rig.gateway.traffic().memory().fitTo(0, 0);
        List<Boolean> compressed = Stream.generate(() -> rig.open("GET", "/", GZIP))
                .limit(30)
                .map(call -> relay(call, 200, HTML).pipe() != null)
                .toList();

        assertThat(compressed).startsWith(true).endsWith(false);
        assertThat(relay(rig.open("GET", "/"), 200, "Content-Length: 1000000").length())
                .isEqualTo(1_000_000);
        MemoryBudget memory = rig.gateway.traffic().memory();
        assertThat(memory.held()).isLessThan(memory.max() / 2);
    }

    private static Step.Relay relay(ProxyCall call, int status, String... lines) {
        call.start();
        call.connected(false);
        call.requestSent();
        return (Step.Relay) call.responded(status, Protocol.HTTP_1_1, Rig.fields(lines));
    }
}
