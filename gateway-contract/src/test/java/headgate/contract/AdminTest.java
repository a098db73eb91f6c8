package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import org.junit.jupiter.api.Test;

class AdminTest extends Contract {
    @Test
    void statusAndMetricsTellWhatTheProxyDoes() {
        start(ONE_PERMIT, "pools.app.limit.queue.size: 1");
        Wire first = send(get("/"));
        Exchange holder = server.take();
        Wire second = enqueue(get("/"));
        fetch(get("/")).assertOwn(503, "queue-full");

        assertThat(admin.status().path("engine").asString()).isEqualTo(engineName());
        assertThat(admin.limit("in_flight")).isEqualTo(1);
        assertThat(admin.limit("queued")).isEqualTo(1);
        assertThat(admin.limit("refused")).isEqualTo(1);
        holder.ok("ok");
        server.take().ok("ok");
        first.response().assertOk("ok");
        second.response().assertOk("ok");
        awaitNoCalls();
        assertThat(admin.ask("GET", "/metrics").body().lines())
                .anyMatch(line -> line.matches("headgate_.*reason=\"queue-full\".* 1(\\.0)?"));
    }

    @Test
    void statusAndMetricsShowStreamingAndParkedCalls() {
        start("pools.app.limit.hold-streams: auto");
        Wire client = send(get("/events"));
        Exchange stream = server.take().send(Http.status(200, "Content-Type: text/event-stream", CHUNKED));
        eventually(() -> {
            stream.send(chunk("data: token\n\n"));
            assertThat(admin.limit("streaming")).isOne();
            assertThat(admin.ask("GET", "/metrics").body()).containsPattern("headgate_streaming\\{.*} 1");
        });
        // A silent call is parked while the service answers others.
        server.answerWith("ok");
        eventually(() -> {
            fetch(get("/")).assertOk("ok");
            assertThat(admin.limit("parked")).isOne();
        });
        assertThat(admin.limit("streaming")).isZero();
        assertThat(admin.ask("GET", "/metrics").body()).containsPattern("headgate_parked\\{.*} 1");
        stream.finish(LAST_CHUNK);
        assertThat(client.response().whole()).isTrue();
        eventually(() -> assertThat(admin.limit("parked")).isZero());
    }

    @Test
    void whatTheParserRefusesIsCounted() {
        start("clients.max-head: 1KiB");
        for (String malformed : new String[] {get("/", "no colon"), get("/a b"), "\26\3\1 hello\r\n\r\n"}) {
            assertThat(fetch(malformed).status()).isEqualTo(400);
        }
        assertThat(fetch(get("/", "Cookie: " + "c".repeat(2000))).status()).isEqualTo(431);

        eventually(() -> assertThat(admin.count("reason=\"bad-request\"")).isEqualTo(3));
        eventually(() -> assertThat(admin.count("reason=\"head-too-large\"")).isOne());
    }

    @Test
    void proxyPortHasNoAdminRoutes() {
        start();
        for (String path : new String[] {"/status", "/healthz", "/reload", "/actuator/health", "/error"}) {
            assertThat(forwarded(get(path)).head().target()).isEqualTo(path);
        }
    }
}
