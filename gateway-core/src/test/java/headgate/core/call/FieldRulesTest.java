package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.lines;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldRulesTest {
    private static final String OPEN = pool("limit: {policy: none}");

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void start() throws Exception {
        rig.start(OPEN);
    }

    private static List<String> forwarded(ProxyCall call) {
        return lines(((Step.Forward) call.start())::writeFields).stream()
                .map(line -> line.replaceAll("[0-9a-f]{32}", "NEW"))
                .toList();
    }

    @Test
    void untrustedClientsClaimsAreReplacedInEverySpelling() {
        ProxyCall call = rig.open(
                "GET",
                "/",
                "x-forwarded-for: 192.0.2.1",
                "X_Forwarded_For: 192.0.2.1",
                "Forwarded: for=192.0.2.1",
                "X-Real-IP: 192.0.2.1",
                "X-Forwarded-Port: 1",
                "X-Request-Id: mine",
                "Connection: X-Hop, X-Forwarded-For, Host",
                "x-hop: 1",
                "traceparent: 00-1-2-01");
        assertThat(forwarded(call))
                .containsExactly(
                        "Host: shop.test",
                        "traceparent: 00-1-2-01",
                        "X-Forwarded-For: 127.0.0.1",
                        "X-Forwarded-Proto: http",
                        "X-Forwarded-Host: shop.test",
                        "X-Request-Id: NEW");
    }

    @Test
    void trustedProxysClaimsAreKeptAndExtended() {
        rig.reload(OPEN + "trusted-proxies: [127.0.0.0/8]");
        ProxyCall call = rig.open(
                "GET",
                "/",
                "X-Forwarded-For: 192.0.2.1",
                "X-Forwarded-For: 127.0.0.9",
                "X-Forwarded-Proto: https",
                "Forwarded: for=192.0.2.1",
                "X-Request-Id: abc-1");
        assertThat(forwarded(call))
                .contains(
                        "X-Forwarded-For: 192.0.2.1, 127.0.0.9, 127.0.0.1",
                        "X-Forwarded-Proto: https",
                        "Forwarded: for=192.0.2.1",
                        "X-Request-Id: abc-1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 1|Content-Length: 2",
                "Content-Length: +1",
                "Content-Length: 1, 1",
                "Content-Length: 99999999999999999999",
                "Content-Length: 1|Transfer-Encoding: chunked",
                "Transfer-Encoding: chunked, gzip",
                "Transfer-Encoding: chunked|Transfer-Encoding: chunked",
                "Host: other.test",
                "X-A : 1",
                "X-A: 1\r2"
            })
    void requestWithTwoReadingsIsRefusedAndEndsTheConnection(String fields) {
        Step step = rig.open("POST", "/", fields.split("\\|", -1)).start();
        assertThat(reason(step)).isEqualTo("bad-request");
        assertThat(((Step.Reply) step).closesClient()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /a?, /a?, shop.test", "GET, HTTP://other.test:81?q, /?q, other.test:81",
        "GET, http://other.test//a%2f, //a%2f, other.test", "OPTIONS, *, *, shop.test"
    })
    void targetReachesTheServerInOriginForm(String method, String target, String expected, String host) {
        Step.Forward forward = (Step.Forward) rig.open(method, target).start();
        assertThat(forward.target()).isEqualTo(expected);
        assertThat(lines(forward::writeFields)).contains("Host: " + host);
    }

    @ParameterizedTest
    @CsvSource({
        "GET, *",
        "GET, a/b",
        "CONNECT, shop.test:443",
        "GET, /a#/../b",
        "GET, http://me@shop.test/",
        "GET, ftp://a/"
    })
    void targetWithNoMeaningIsRefused(String method, String target) {
        assertThat(reason(rig.open(method, target).start())).isEqualTo("bad-request");
    }

    @Test
    void http2CookiesAreJoinedAndAnOpenStreamIsChunked() {
        ProxyCall call = rig.open(
                new Rig.Head("POST", "/", Protocol.HTTP_2, true, List.of("host: a", "cookie: a=1", "cookie: b=2")));
        assertThat(forwarded(call)).contains("Cookie: a=1; b=2", "Transfer-Encoding: chunked");
    }

    @Test
    void upgradeToHttp2IsNotOfferedToTheServer() {
        ProxyCall call =
                rig.open("GET", "/", "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: A");
        assertThat(forwarded(call)).noneMatch(line -> line.contains("Upgrade") || line.contains("HTTP2"));
        assertThat(reason(call.responded(101, Protocol.HTTP_1_1, fields("Upgrade: h2c"))))
                .isEqualTo("bad-response");
    }

    @Test
    void responseFramedTwiceIsChunkedAndEndsTheServersConnection() {
        Step.Relay relay = (Step.Relay) rig.sent("/")
                .responded(
                        200, Protocol.HTTP_1_1, fields("Content-Length: 3", "Transfer-Encoding: chunked", "Date: x"));
        assertThat(relay.framing()).isEqualTo(Framing.CHUNKED);
        assertThat(relay.keepsServer()).isFalse();
        assertThat(lines(relay::writeFields)).containsExactly("Date: x");
    }
}
