package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Authority;
import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Wire;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Servers that are reached by https. */
class ServerTlsTest extends Contract {
    private static final Authority OWN = new Authority("Own CA");
    private static final String TRUST = "pools.app.tls.ca: ca.pem";

    @BeforeEach
    void useATlsServer() {
        replace(folder.resolve("ca.pem"), OWN.pem());
        server = newTlsServer(OWN.server(OWN.issue("server"), false));
    }

    @Test
    void bodiesPassBothWaysOnOneConnection() {
        start(TRUST);
        String body = noise(2_000_000);
        server.answer(exchange -> exchange.ok(exchange.request().body()));
        Wire client = connect();
        for (String each : List.of(body, "", "small")) {
            client.fetch(post("/", each)).assertOk(each);
            awaitIdleConnections(server, 1);
        }
        assertThat(server.openConnections()).isEqualTo(1);
    }

    @Test
    void tunnelWorks() {
        start(TRUST);
        Tunnel tunnel = Tunnel.open(connect(), server);
        tunnel.assertCarries();
        tunnel.close();
    }

    @Test
    void postSurvivesAnIdleConnectionThatWasClosed() {
        start(TRUST);
        server.answer(exchange -> exchange.ok(exchange.request().body()));
        Wire client = connect();
        client.fetch(get("/")).assertOk("");
        awaitIdleConnections(server, 1);
        server.closeConnections(Wire::close);
        eventually(() -> assertThat(server.openConnections()).isZero());
        client.fetch(post("/", "order")).assertOk("order");
    }

    @TestFactory
    Stream<DynamicTest> serverThatCannotProveItselfGetsNoRequest() {
        Instant now = Instant.now();
        Map<String, X509Bundle> identities = Map.of(
                "another authority", new Authority("Other CA").issue("server"),
                "another name", OWN.issue("server", builder -> builder.addSanDnsName(Http.HOST)),
                "expired",
                        OWN.issue(
                                "server",
                                builder -> builder.addSanIpAddress("127.0.0.1")
                                        .notBefore(now.minus(Duration.ofDays(9)))
                                        .notAfter(now.minus(Duration.ofDays(2)))));
        start(TRUST);
        return each(
                fault -> {
                    Server doubtful = newTlsServer(OWN.server(identities.get(fault), false))
                            .answerWith("trusted");
                    reload(TRUST, serversAre(doubtful));
                    Message answer = fetch(get("/"));
                    answer.assertOwn(502, "connect-failed");
                    assertThat(answer.head().value("Proxy-Status")).contains("error=tls_certificate_error");
                    assertThat(doubtful.requests()).isZero();
                },
                identities.keySet().toArray(String[]::new));
    }

    @Test
    void serverWithoutTlsIsNotTakenForOneThatRefuses() {
        Server plain = newTlsServer(tcp -> {
            try {
                tcp.getOutputStream().write(Http.status(400).getBytes(StandardCharsets.US_ASCII));
                return tcp;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        plain.ignoreConnections();
        start(TRUST, serversAre(plain));

        assertThat(fetch(get("/")).head().value("Proxy-Status")).contains("error=tls_protocol_error");
    }

    @Test
    void connectionsMadeUnderWithdrawnTrustAreNotUsed() {
        server.answerWith("trusted");
        start(TRUST);
        Wire client = connect();
        client.fetch(get("/")).assertOk("trusted");
        reload();
        client.fetch(get("/")).assertOwn(502, "connect-failed");
    }

    @Test
    void gatewayShowsItsCertificateWhereItHasOne() {
        server = newTlsServer(OWN.server(OWN.issue("server"), true));
        start(TRUST);
        assertThat(fetch(get("/")).status()).isEqualTo(502);

        X509Bundle identity = OWN.issue("gateway");
        replace(folder.resolve("client.crt"), identity.getCertificatePathPEM());
        replace(folder.resolve("client.key"), identity.getPrivateKeyPEM());
        reload(TRUST, "pools.app.tls.cert: client.crt", "pools.app.tls.key: client.key");
        Wire client = send(get("/"));
        Exchange exchange = server.take();
        assertThat(Authority.peerOf(exchange.wire())).isEqualTo("CN=gateway");
        exchange.ok("known");
        client.response().assertOk("known");
    }

    @Test
    void healthChecksTrustTheSameAuthority() {
        server.answerHealthWith(500);
        start(TRUST, "pools.app.health: {path: " + Server.HEALTH_PATH + ", every: 200ms}");
        eventually(() -> assertThat(stateOf(server).healthy()).isFalse());
        server.answerHealthWith(200);
        eventually(() -> assertThat(stateOf(server).healthy()).isTrue());
    }
}
