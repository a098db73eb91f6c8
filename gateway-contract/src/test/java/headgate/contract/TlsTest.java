package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Authority;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Wire;
import headgate.core.gateway.ReloadResult;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** HTTP/1.1 from clients over TLS. */
class TlsTest extends TlsContract {
    @TestFactory
    Stream<DynamicTest> bodiesPassBothWaysWithoutAlpn() {
        startWithTls();
        String body = noise(2_000_000);
        server.answer(exchange -> exchange.ok(
                exchange.head().value("X-Forwarded-Proto") + exchange.request().body()));
        return each(
                version -> {
                    Wire client = connect(AUTHORITY.client());
                    ((SSLSocket) client.socket()).setEnabledProtocols(new String[] {version});
                    client.fetch(post("/", body)).assertOk("https" + body);
                    client.fetch(get("/")).assertOk("https");
                },
                "TLSv1.3",
                "TLSv1.2");
    }

    @Test
    void rsaCertificateIsServed() {
        install(AUTHORITY.issue("rsa", builder -> builder.rsa2048().addSanIpAddress("127.0.0.1")));
        start(TLS);
        assertThat(Authority.peerOf(connectWithTls())).isEqualTo("CN=rsa");
    }

    @Test
    void theMetricsSayWhenTheCertificateInForceExpires() {
        Instant end = Instant.now().plus(Duration.ofDays(3));
        startWithTls();

        install(AUTHORITY.issue("brief", builder -> builder.notAfter(end).addSanIpAddress("127.0.0.1")));

        eventually(() -> assertThat(admin.ask("GET", "/metrics").body().lines())
                .anyMatch(line -> line.startsWith("headgate_tls_expiry_seconds{cert=")
                        && line.endsWith(" " + (double) end.getEpochSecond())));
    }

    @Test
    void malformedHeadIsAnsweredBeforeTheClose() {
        startWithTls();
        assertThat(connectWithTls().fetch(get("/", "no colon")).status()).isEqualTo(400);
    }

    @Test
    void tunnelWorks() {
        startWithTls();
        Tunnel tunnel = Tunnel.open(connectWithTls(), server);
        tunnel.assertCarries();
        tunnel.close();
        tunnel.server().assertEnds();
    }

    @Test
    void renewedCertificateIsServedAndOldConnectionsGoOn() {
        startWithTls();
        server.answerWith("served");
        Wire old = connectWithTls();
        assertThat(Authority.peerOf(old)).isEqualTo("CN=first");

        install(AUTHORITY.issue("renewed"));
        eventually(() -> {
            try (Wire client = connectWithTls()) {
                assertThat(Authority.peerOf(client)).isEqualTo("CN=renewed");
            }
        });
        old.fetch(get("/")).assertOk("served");
    }

    @Test
    void keyOfAnotherCertificateChangesNothing() {
        startWithTls();
        replace(folder.resolve("gateway.key"), AUTHORITY.issue("stranger").getPrivateKeyPEM());
        assertThat(running.gateway().reload()).isInstanceOf(ReloadResult.Rejected.class);
        assertThat(Authority.peerOf(connectWithTls())).isEqualTo("CN=first");
    }

    @Test
    void plainTextIsNotServed() {
        startWithTls();
        send(get("/")).rest();
        assertThat(server.requests()).isZero();
    }

    @TestFactory
    Stream<DynamicTest> handshakeThatStallsIsCutOff() {
        startWithTls("clients.head-timeout: 300ms", "clients.idle-timeout: 300ms");
        return each(start -> assertThat(send(start).rest()).doesNotContain("HTTP"), "", "\u0016\u0003\u0001\u0002\0");
    }

    @Test
    void clientThatLeavesTheQueueIsNoticed() {
        startWithTls(ONE_PERMIT);
        Wire first = connectWithTls().send(get("/"));
        Exchange holder = server.take();
        Wire waiter = connectWithTls().send(get("/gone"));
        awaitQueued(1);
        waiter.close();
        awaitQueued(0);
        holder.ok("first");
        first.response().assertOk("first");
    }

    @Test
    void cutResponseNeverLooksWhole() {
        startWithTls();
        Wire client = connectWithTls().send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, Http.CHUNKED) + Http.chunk("part"));
        Head head = client.head();
        exchange.wire().close();
        client.body(head).assertCut();
    }
}
