package headgate.contract;

import static headgate.contract.harness.Http.HOST;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.length;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FieldTest extends Contract {
    private static final String[] FORGED = {
        "X-Forwarded-For: 127.1.2.3",
        "X-Forwarded-Proto: https",
        "X-Forwarded-Host: front.test",
        "Forwarded: for=127.1.2.3;proto=https"
    };

    @TestFactory
    Stream<DynamicTest> fieldPassesBothWays() {
        start();
        return each(
                field -> {
                    String name = field.substring(0, field.indexOf(':'));
                    String value = field.substring(name.length() + 1).trim();
                    assertThat(forwarded(get("/", field)).head().values(name)).containsExactly(value);
                    assertThat(relayed(Http.status(200, field, length(0)))
                                    .head()
                                    .values(name))
                            .containsExactly(value);
                },
                "X-Empty:",
                "X-Tight:no-space",
                "X-Padded: \t padded \t",
                "X-Colons: a:b: c::",
                "X-Quotes: \"a, \\\"b\\\"\", ,c",
                "X-High: a\u0080\u0085\u009f ÿb",
                "!#$%&'*+.^_`|~: every token character",
                "Content-Type: not a media type",
                "Accept: ;;q=",
                "Cookie: a=\"unclosed; b; =c; $Version=1",
                "Cache-Control: No-Cache=\"Set-Cookie\"",
                "Origin: https://elsewhere.test",
                "Content-Encoding: unheard-of",
                "traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01",
                "X-Long: " + "w".repeat(24_000));
    }

    @Test
    void manyFieldsPassBothWaysInOrder() {
        start();
        List<String> values = IntStream.range(0, 150).mapToObj(n -> "v" + n).toList();
        String[] fields = values.stream().map(value -> "X-Many: " + value).toArray(String[]::new);

        assertThat(forwarded(get("/", fields)).head().values("X-Many")).isEqualTo(values);
        assertThat(relayed(Http.status(204, fields)).head().values("X-Many")).isEqualTo(values);
    }

    @Test
    void onlyForwardingFieldsAreAddedToARequest() {
        start();
        Head seen = forwarded(get("/")).head();
        assertThat(seen.names())
                .containsExactlyInAnyOrder(
                        "host", "x-forwarded-for", "x-forwarded-proto", "x-forwarded-host", "x-request-id");
        assertThat(seen.value("X-Request-Id"))
                .isNotEmpty()
                .isNotEqualTo(forwarded(get("/")).head().value("X-Request-Id"));
    }

    @Test
    void responseKeepsItsDateAndNamesNoSoftware() {
        start();
        String date = "Tue, 15 Nov 1994 08:12:31 GMT";
        Head seen = relayed(Http.status(200, "Date: " + date, length(0))).head();
        assertThat(seen.values("Date")).containsExactly(date);
        assertThat(seen.names()).isSubsetOf("date", "content-length", "x-request-id");
    }

    @Test
    void hopByHopFieldsStopBothWays() {
        start();
        String[] fields = {
            "Connection: x-one ,, X-TWO",
            "connection: X-Three",
            "X-One: 1",
            "x-two: 2",
            "X-Three: 3",
            "X-Four: 4",
            "Keep-Alive: max=3",
            "Proxy-Connection: close",
            "Upgrade: unasked"
        };
        for (Head seen : List.of(
                forwarded(get("/", fields)).head(),
                relayed(Http.status(204, fields)).head())) {
            assertThat(seen.names())
                    .contains("x-four")
                    .doesNotContain("x-one", "x-two", "x-three", "keep-alive", "proxy-connection", "upgrade");
        }
    }

    @Test
    void connectionCannotStripWhatTheGatewaySets() {
        start();
        String connection = "Connection: Host, Content-Length, X-Forwarded-For, X-Request-Id";
        var seen = forwarded(Http.request("POST", "/", connection, length(4)) + "body");
        seen.assertBody("body");
        assertThat(seen.head().names()).contains("host", "x-forwarded-for", "x-request-id");
    }

    @Test
    void forwardingFieldsOfAnUntrustedClientAreReplaced() {
        start("trusted-proxies: [127.8.0.0/16]");
        Head seen = forwarded(get("/", FORGED)).head();
        assertThat(seen.value("X-Forwarded-For")).isEqualTo("127.0.0.1");
        assertThat(seen.value("X-Forwarded-Proto")).isEqualTo("http");
        assertThat(seen.value("X-Forwarded-Host")).isEqualTo(HOST);
        assertThat(seen.names()).doesNotContain("forwarded");
    }

    @Test
    void forwardingFieldsOfATrustedProxyAreExtended() {
        start("trusted-proxies: [127.0.0.0/30]");
        Head seen = forwarded(get("/", FORGED)).head();
        assertThat(seen.value("X-Forwarded-For")).isEqualTo("127.1.2.3, 127.0.0.1");
        assertThat(seen.value("X-Forwarded-Proto")).isEqualTo("https");
        assertThat(seen.value("X-Forwarded-Host")).isEqualTo("front.test");

        assertThat(forwarded(get("/", "X-Forwarded-For: 127.4.4.4", "X-Forwarded-For: 127.5.5.5"))
                        .head()
                        .value("X-Forwarded-For"))
                .isEqualTo("127.4.4.4, 127.5.5.5, 127.0.0.1");
    }

    @TestFactory
    Stream<DynamicTest> hostIsPreserved() {
        start();
        return each(
                host -> assertThat(forwarded(head("GET / HTTP/1.1", "Host: " + host))
                                .head()
                                .values("Host"))
                        .containsExactly(host),
                "MiXed.Test",
                "shop.test:80",
                "shop.test.",
                "under_score.test",
                "[::1]:8443");
    }

    @Test
    void hostCanNameTheServer() {
        start("pools.app.host: server");
        Head seen = forwarded(get("/")).head();
        assertThat(seen.value("Host")).isEqualTo("127.0.0.1:" + server.port());
        assertThat(seen.value("X-Forwarded-Host")).isEqualTo(HOST);
    }
}
