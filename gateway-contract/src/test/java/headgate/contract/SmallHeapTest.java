package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.GatewayProcess;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Rig;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each crowd asks the gateway to hold several times its memory budget. */
class SmallHeapTest extends Rig {
    private static final String COOKIE = "Cookie: " + "c".repeat(31_000);
    private static final String BODY = "b".repeat(65_536);

    @Test
    void crowdsAreShedAndTheGatewayRecovers() throws IOException {
        save(
                "pools.app.on-client-disconnect: cancel",
                "routes: [{path: /queue, limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 5m}}}, {path: /}]");
        server.answer(exchange -> {
            switch (exchange.head().target()) {
                case "/" -> exchange.ok("served");
                case "/unread" -> exchange.send(Http.status(200, CHUNKED) + chunk(BODY + BODY));
                default -> exchange.wire().rest();
            }
        });
        try (GatewayProcess gateway =
                new GatewayProcess(file(), "export JAVA_TOOL_OPTIONS='-Xmx64m -XX:+ExitOnOutOfMemoryError'")) {
            eventually(() -> assertThat(admin.readiness()).isEqualTo(200));

            survives(500, () -> sendUntilCut(request("POST", "/queue", COOKIE, length(BODY.length())) + BODY));
            survives(500, () -> sendUntilCut("GET / HTTP/1.1\r\n" + COOKIE));
            survives(5, this::hundredUnreadStreams);

            assertThat(gateway.log()).doesNotContain("OutOfDirectMemory", "\tat ");
        }
    }

    private void survives(int clients, Supplier<Wire> client) {
        long before = shed();
        List<Wire> crowd = Stream.generate(client).limit(clients).toList();
        eventually(() -> assertThat(shed()).isGreaterThan(before));
        eventually(() -> fetch(get("/")).assertOk("served"));

        crowd.forEach(Wire::reset);
        eventually(() -> assertThat(admin.status().required("memory_held_bytes").asLong())
                .isZero());
        assertThat(admin.limit("in_flight")).isZero();
    }

    private Wire sendUntilCut(String bytes) {
        Wire client = connect();
        Wire.untilCut(() -> client.send(bytes));
        return client;
    }

    private Wire hundredUnreadStreams() {
        Http2Client client = new Http2Client(connect());
        for (int stream = 0; stream < 100; stream++) {
            client.get("/unread");
        }
        client.sync();
        return client.wire();
    }

    private long shed() {
        return admin.count("reason=\"memory-exhausted\"");
    }
}
