package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.contract.harness.Authority;
import headgate.contract.harness.Cut;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.GatewayProcess;
import headgate.contract.harness.Rig;
import headgate.contract.harness.Wire;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

class ProcessTest extends Rig {
    /** The class path's jars take about 200 of them. */
    private static final int OPEN_FILES = 400;

    @Test
    void hangUpReloadsAndTerminateDrains() throws IOException {
        save(ONE_PERMIT, "drain.timeout: 5m");
        try (GatewayProcess gateway = launch("ulimit -n " + OPEN_FILES)) {
            Wire first = send(get("/running"));
            Exchange holder = server.take();
            Wire second = send(get("/queued"));
            eventually(() -> assertThat(admin.limit("queued")).isEqualTo(1));

            long reloads = reloadsIn(gateway);
            gateway.signal("HUP");
            eventually(() -> assertThat(reloadsIn(gateway)).isGreaterThan(reloads));

            gateway.signal("TERM");
            eventually(() -> assertThat(admin.readiness()).isEqualTo(503));
            holder.ok("finished");
            server.take("/queued").ok("finished");
            first.response().assertOk("finished");
            second.response().assertOk("finished");
            assertThat(gateway.awaitExit()).isZero();
            assertThat(gateway.log()).doesNotContain("\tat ");
        }
    }

    @Test
    void hangUpReloadsUnderNohupToo() throws IOException {
        save(ONE_PERMIT);
        try (GatewayProcess gateway = launch("trap '' HUP")) {
            long reloads = reloadsIn(gateway);
            gateway.signal("HUP");
            eventually(() -> assertThat(reloadsIn(gateway)).isGreaterThan(reloads));
            assertThat(admin.readiness()).isEqualTo(200);
        }
    }

    @Test
    void runningOutOfFileDescriptorsIsSurvived() throws IOException {
        save("pools.app.eject.after-failures: 1", "pools.app.retry.attempts: 1");
        try (GatewayProcess gateway = launch("ulimit -n " + OPEN_FILES)) {
            Wire early = send(get("/early"));
            Exchange held = server.take();
            Wire late = connect();
            server.answerWith("served");
            late.fetch(get("/")).assertOk("served");
            server.answer(exchange -> exchange.wire().rest());

            List<Wire> crowd =
                    Stream.generate(() -> send(get("/crowd"))).limit(OPEN_FILES).toList();
            eventually(() -> assertThat(crowd).anyMatch(Wire::hasInput));
            crowd.stream()
                    .filter(Wire::hasInput)
                    .findFirst()
                    .orElseThrow()
                    .response()
                    .assertOwn(503, "too-many-connections");
            held.ok("early");
            early.response().assertOk("early");

            server.answerWith("served");
            crowd.forEach(Wire::reset);
            server.closeConnections(Wire::reset);
            eventually(() -> assertThat(admin.limit("in_flight")).isZero());
            eventually(() -> fetch(get("/")).assertOk("served"));
            assertThat(gateway.log().lines()).as("lines logged").hasSizeLessThan(100);
        }
    }

    /** In a process, since the JDK reads its switch once for each JVM, and this one's own TLS servers come first. */
    @Test
    void clientMayNotRenegotiateTls() throws IOException {
        Authority authority = new Authority("Own CA");
        X509Bundle identity = authority.issue("gateway");
        replace(folder.resolve("gateway.key"), identity.getPrivateKeyPEM());
        replace(folder.resolve("gateway.crt"), identity.getCertificatePathPEM());
        save("tls: {cert: gateway.crt, key: gateway.key}");
        server.answerWith("served");
        try (GatewayProcess _ = launch("true")) {
            Wire client = connect(authority.client());
            SSLSocket tls = (SSLSocket) client.socket();
            tls.setEnabledProtocols(new String[] {"TLSv1.2"});
            client.fetch(get("/")).assertOk("served");
            assertThatThrownBy(() -> {
                        tls.startHandshake();
                        client.fetch(get("/"));
                    })
                    .isInstanceOfAny(IOException.class, Cut.class);
        }
    }

    @Test
    void logSaysWhatIsWrongWithAServersCertificate() throws IOException {
        Authority stranger = new Authority("Other CA");
        save(serversAre(newTlsServer(stranger.server(stranger.issue("server"), false))));
        try (GatewayProcess gateway = launch("true")) {
            fetch(get("/")).assertOwn(502, "connect-failed");
            eventually(() -> assertThat(gateway.log()).contains("unable to find valid certification path"));
        }
    }

    private GatewayProcess launch(String setUp) throws IOException {
        GatewayProcess gateway = new GatewayProcess(file(), setUp);
        try {
            eventually(() -> assertThat(admin.readiness()).isEqualTo(200));
            return gateway;
        } catch (RuntimeException e) {
            gateway.close();
            throw new AssertionError("The gateway did not start:\n" + gateway.log(), e);
        }
    }

    private static long reloadsIn(GatewayProcess gateway) throws IOException {
        return gateway.log()
                .lines()
                .filter(line -> line.matches("(?i).*reload.*"))
                .count();
    }
}
