package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The gateway's own answers, reason by reason. Whichever engine runs second must give the bytes of the first. */
class OwnAnswerTest extends Contract {
    private static final Map<String, String> FIRST_SEEN = new ConcurrentHashMap<>();

    @Test
    void limitReached() {
        start("pools.app.limit: {policy: bulkhead, max-concurrent: 1}");
        whileThePermitIsHeld(() -> assertAnswer(fetch(get("/")), 503, "limit-reached"));
    }

    @Test
    void queueTimeout() {
        start(ONE_PERMIT, "pools.app.limit.queue.timeout: 100ms");
        whileThePermitIsHeld(() -> assertAnswer(fetch(get("/")), 503, "queue-timeout"));
    }

    @Test
    void queueFullAndDisplaced() {
        start(
                ONE_PERMIT,
                "pools.app.limit.queue.size: 1",
                "routes: [{path: /urgent, pool: app, priority: critical}, {path: /, pool: app}]");
        whileThePermitIsHeld(() -> {
            Wire waiter = enqueue(get("/"));
            assertAnswer(fetch(get("/")), 503, "queue-full");
            Wire urgent = send(get("/urgent"));
            assertAnswer(waiter.response(), 503, "displaced");
            urgent.close();
            awaitQueued(0);
        });
    }

    @Test
    void tooManyConnections() {
        start("clients.max-connections: 1");
        whileThePermitIsHeld(() -> assertAnswer(fetch(get("/")), 503, "too-many-connections"));
    }

    @Test
    void draining() {
        start("drain.timeout: 5m");
        Wire kept = send(get("/"));
        server.take().ok("before");
        kept.response().assertOk("before");
        whileThePermitIsHeld(() -> {
            var _ = beginDrain();
            awaitClosedPort();
            assertAnswer(kept.fetch(get("/")), 503, "draining");
        });
    }

    @Test
    void noHealthyServer() {
        server.answerHealthWith(500);
        start("pools.app.health: {path: " + Server.HEALTH_PATH + ", every: 100ms}");
        eventually(() -> assertThat(stateOf(server).healthy()).isFalse());
        assertAnswer(fetch(get("/")), 503, "no-healthy-server");
    }

    @Test
    void faultsOfTheServer() {
        start("pools.app.retry.attempts: 1");
        assertAnswer(relayed("nonsense\r\n\r\n"), 502, "bad-response");

        Wire client = send(get("/"));
        server.take().wire().close();
        assertAnswer(client.response(), 502, "server-closed");

        server.close();
        assertAnswer(fetch(get("/")), 502, "connect-failed");
    }

    @Test
    void responseTimeout() {
        start("pools.app.timeouts.response: 100ms");
        assertAnswer(fetch(get("/")), 504, "response-timeout");
    }

    @Test
    void connectTimeoutIncludesTheHandshake() {
        server.ignoreConnections();
        start("pools.app.servers: [https://127.0.0.1:" + server.port() + "]", "pools.app.timeouts.connect: 200ms");
        assertAnswer(fetch(get("/")), 504, "connect-timeout");
    }

    @Test
    void faultsOfTheClient() {
        start(
                "clients.max-body: 1KiB",
                "clients.stall-timeout: 200ms",
                "routes: [{path: /private, pool: app}, {path: /public, pool: app}]");
        assertAnswer(fetch(get("/elsewhere")), 404, "no-route");
        assertAnswer(fetch(get("/public/../private")), 400, "bad-request");
        assertAnswer(fetch(post("/public", "x".repeat(1025))), 413, "body-too-large");
        assertAnswer(fetch(request("POST", "/public", length(5))), 408, "client-timeout");
    }

    @Test
    void answerToHeadHasNoBodyAndKeepsTheConnection() {
        start("routes: [{path: /only, pool: app}]");
        Wire client = send(request("HEAD", "/"));
        Head toHead = client.head();
        Message toGet = client.fetch(get("/"));
        toGet.assertOwn(404, "no-route");
        assertThat(toHead.value("Content-Length")).isEqualTo(toGet.head().value("Content-Length"));
    }

    private void whileThePermitIsHeld(Runnable test) {
        Wire first = send(get("/holder"));
        Exchange holder = server.take();
        test.run();
        holder.ok("done");
        first.response().assertOk("done");
    }

    private static void assertAnswer(Message answer, int status, String reason) {
        answer.assertOwn(status, reason);
        assertThat(answer.head().value("Proxy-Status")).matches("[a-z]+; ?error=[a-z_]+.*");
        assertThat(answer.head().value("Retry-After")).matches(status == 503 ? "[1-9]\\d*" : "");

        // Undertow chooses the order among different fields.
        String fields = answer.head().fields().stream().sorted().collect(Collectors.joining("\n"));
        String bytes = (answer.head().startLine() + "\n" + fields + "\n\n" + answer.body())
                .replaceAll("(?im)^(Date|X-Request-Id): .+$", "$1: -");
        assertThat(bytes).isEqualTo(FIRST_SEEN.computeIfAbsent(reason, _ -> bytes));
    }
}
