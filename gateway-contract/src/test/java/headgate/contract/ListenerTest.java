package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Message;
import headgate.contract.harness.Ports;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Wire;
import headgate.core.config.EngineKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ListenerTest extends TlsContract {
    private static final String TRUSTED = "trusted-proxies: 127.0.0.1";
    private static final String VERSION_1 = "PROXY TCP4 192.0.2.7 192.0.2.1 5000 80\r\n";
    private static final String VERSION_2 = "\r\n\r\n\0\r\nQUIT\n!\021\0\014\300\0\2\7\300\0\2\1\023\210\0P";

    private final int otherPort = Ports.free();

    @BeforeEach
    void echoTheClient() {
        install(AUTHORITY.issue("first"));
        server.answer(exchange -> exchange.ok(
                exchange.head().value("X-Forwarded-For") + " " + exchange.head().value("X-Forwarded-Proto")));
    }

    @Test
    void oneListenerRedirectsToAnotherAndBothCloseInADrain() {
        start("listen: [{address: %d, redirect-to-https: true}, {address: %d, %s}]"
                .formatted(otherPort, proxyPort, TLS));
        try (Wire plain = Wire.to(otherPort)) {
            Message moved = plain.fetch(get("//a%20b?c=d", "X-Forwarded-Proto: https"));
            assertThat(moved.status()).isEqualTo(308);
            assertThat(moved.head().value("Location")).isEqualTo("https://shop.test:" + proxyPort + "//a%20b?c=d");
            assertThat(plain.fetch(post("/", "form")).status()).isEqualTo(308);
        }
        connectWithTls().fetch(get("/")).assertOk("127.0.0.1 https");

        beginDrain().join();
        assertThatThrownBy(() -> Wire.to(otherPort)).hasCauseInstanceOf(ConnectException.class);
        awaitClosedPort();
    }

    @Test
    void aPortThatIsTakenIsNamedAndLeavesNoOtherOpen() {
        assertThatThrownBy(() -> start(
                        "listen: [%d, %d]".formatted(proxyPort, server.port()), "pools.app.servers: " + otherPort))
                .hasMessageContaining("cannot open 127.0.0.1:" + server.port());
        awaitClosedPort();
    }

    @TestFactory
    Stream<DynamicTest> theProxyHeaderNamesTheClientForRoutesAndServers() {
        start(
                "listen: {address: %d, proxy-protocol: true}".formatted(proxyPort),
                TRUSTED,
                "routes: [{path: /office, allow: 127.0.0.1}, {path: /}]");
        return each(
                header -> {
                    Wire client = send(header + get("/", "X-Forwarded-For: 127.0.0.1"));
                    client.response().assertOk("192.0.2.7 http");
                    client.fetch(get("/office", "X-Forwarded-For: 127.0.0.1")).assertOwn(403, "forbidden");

                    Wire dripping = connect();
                    header.chars().forEach(each -> dripping.send(Character.toString(each)));
                    new Http2Client(dripping).get("/").response().assertOk("192.0.2.7 http");
                },
                VERSION_1,
                VERSION_2);
    }

    @Test
    void tlsFollowsTheProxyHeader() {
        start("listen: {address: %d, proxy-protocol: true, %s}".formatted(proxyPort, TLS), TRUSTED);
        Wire client = connect(tcp -> {
            try {
                tcp.getOutputStream().write(VERSION_2.getBytes(ISO_8859_1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return AUTHORITY.client("h2").apply(tcp);
        });

        new Http2Client(client).get("/").response().assertOk("192.0.2.7 https");
    }

    @Test
    void theFrameworkSeesTheRealClientAndNothingThatIsRedirected() {
        String framework =
                engine == EngineKind.LOOM ? "regex(pattern='192.0.2.7', value='%a') -> redirect('/framework')" : """
                # This module has a part of grpc-java, which would switch that filter on.
                spring.cloud.gateway.server.webflux.filter.json-to-grpc.enabled: false
                spring.cloud.gateway.server.webflux.routes:
                  - {id: a, uri: 'no://op', predicates: [RemoteAddr=192.0.2.7/32], filters: ['RedirectTo=302,/framework']}
                """;
        replace(folder.resolve("framework.yaml"), framework);
        start(
                "listen: {address: %d, proxy-protocol: true, redirect-to-https: true, https-port: 443}"
                        .formatted(proxyPort),
                "trusted-proxies: [127.0.0.1, 192.0.2.7]",
                engine.frameworkKey() + ": framework.yaml");

        assertThat(fetch(VERSION_1 + get("/a")).head().value("Location")).isEqualTo("https://shop.test/a");
        assertThat(fetch(VERSION_1 + get("/a", "X-Forwarded-Proto: https"))
                        .head()
                        .value("Location"))
                .endsWith("/framework");
    }

    @Test
    void aMissingLateOrUntrustedHeaderEndsTheConnection() {
        String[] settings = {
            "listen: {address: %d, proxy-protocol: true}".formatted(proxyPort), "clients.head-timeout: 300ms", TRUSTED
        };
        start(settings);
        send(get("/")).assertEnds();
        send("PROXY TCP4 192.0").assertEnds();
        send("PROXY TCP4 192.0").close();
        settings[2] = "trusted-proxies: 192.0.2.1";
        reload(settings);
        connect().sendInBackground(VERSION_1 + get("/")).assertEnds();

        assertThat(server.requests()).isZero();
        eventually(() -> assertThat(status().clientConnections()).isZero());
    }
}
