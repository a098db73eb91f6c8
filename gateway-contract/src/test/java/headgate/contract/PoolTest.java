package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Choosing a server, and going to another when one fails. */
class PoolTest extends Contract {
    private static final String IN_TURN = "pools.app.balance: round-robin";
    private static final String CHECKED = "pools.app.health: {path: " + Server.HEALTH_PATH + ", every: 200ms}";

    private Server other;

    @BeforeEach
    void startAnother() {
        other = newServer().answerWith("other");
    }

    @Test
    void roundRobinTakesTurns() {
        server.answerWith("first");
        start(serversAre(server, other, newServer().answerWith("third")), IN_TURN);
        List<String> bodies = bodies(9, get("/"));
        assertThat(bodies.subList(0, 3)).containsExactlyInAnyOrder("first", "other", "third");
        assertThat(bodies.subList(3, 9)).isEqualTo(bodies.subList(0, 6));
    }

    @Test
    void leastRequestsAvoidsABusyServer() {
        start();
        Wire slow = send(get("/slow"));
        Exchange busy = server.take();
        reload(serversAre(server, other));

        assertThat(bodies(20, get("/"))).containsOnly("other");
        busy.ok("slow");
        slow.response().assertOk("slow");
    }

    @TestFactory
    Stream<DynamicTest> anyRequestThatWasNotSentGoesToAnotherServer() {
        other.answer(exchange -> exchange.ok(Http.digest(exchange.request().body())));
        server.close();
        start(serversAre(server, other), IN_TURN, ONE_PERMIT);
        return each(
                size -> {
                    String body = noise(Integer.parseInt(size));
                    assertThat(bodies(2, post("/", body))).containsOnly(Http.digest(body));
                    assertThat(bodies(2, request("POST", "/", CHUNKED) + chunk(body) + LAST_CHUNK))
                            .containsOnly(Http.digest(body));
                },
                "10",
                "200000");
    }

    @Test
    void idempotentRequestGoesToAnotherServerWithItsBodyOnOnePermit() {
        server.answer(PoolTest::readAndDie);
        other.answer(exchange -> exchange.ok(exchange.request().body()));
        start(serversAre(server, other), IN_TURN, ONE_PERMIT);

        assertThat(bodies(4, request("PUT", "/", length(5)) + "again")).containsOnly("again");
        assertThat(server.requests()).isPositive();
        assertThat(pool().retries()).isEqualTo(server.requests());
        assertThat(limit().admitted()).isEqualTo(4);
    }

    @TestFactory
    Stream<DynamicTest> requestThatCannotBeRepeatedIsSentOnce() {
        server.answer(PoolTest::readAndDie);
        other.answer(PoolTest::readAndDie);
        start(serversAre(server, other));
        return each(
                request -> {
                    int before = server.requests() + other.requests();
                    fetch(request).assertOwn(502, "server-closed");
                    assertThat(server.requests() + other.requests()).isEqualTo(before + 1);
                },
                post("/", "pay"),
                request("POST", "/"),
                request("PATCH", "/", length(1)) + "x",
                request("PUT", "/", CHUNKED) + chunk("streamed") + LAST_CHUNK,
                request("PUT", "/", length(70_000)) + "x".repeat(70_000));
    }

    @Test
    void attemptsAreBounded() {
        Server third = newServer();
        List<Server> all = List.of(server, other, third);
        all.forEach(each -> each.answer(PoolTest::readAndDie));
        start(serversAre(server, other, third));
        fetch(get("/")).assertOwn(502, "server-closed");
        assertThat(all).extracting(Server::requests).containsExactlyInAnyOrder(1, 1, 0);
    }

    @Test
    void spentBudgetStopsRetries() {
        server.answer(PoolTest::readAndDie);
        other.answer(PoolTest::readAndDie);
        start(serversAre(server, other), "pools.app.retry: {budget: 10%, min-per-second: 0}");
        bodies(40, get("/"));
        assertThat(server.requests() + other.requests()).isBetween(40, 44);
    }

    @Test
    void statusFromAServerIsNeitherRetriedNorHeldAgainstIt() {
        server.answer(exchange -> exchange.finish(Http.status(502, length(3)) + "own"));
        start(serversAre(server, other), IN_TURN, "pools.app.eject.after-failures: 2");
        assertThat(bodies(10, get("/"))).filteredOn("own"::equals).hasSize(5);
        assertThat(pool().retries()).isZero();
        assertThat(stateOf(server).ejected()).isFalse();
    }

    @Test
    void failingServerIsEjected() {
        server.answer(PoolTest::readAndDie);
        start(serversAre(server, other), IN_TURN, "pools.app.eject: {after-failures: 3, for: 5m}");
        assertThat(bodies(20, get("/"))).containsOnly("other");
        assertThat(server.requests()).isEqualTo(3);
        assertThat(stateOf(server).ejected()).isTrue();
    }

    @Test
    void serverThatCutsEveryBodyIsEjected() {
        server.answer(exchange -> exchange.send(Http.status(200, Http.length(1000)) + "some")
                .wire()
                .close());
        start(serversAre(server, other), IN_TURN, "pools.app.eject: {after-failures: 3, for: 5m}");
        for (int n = 0; n < 20; n++) {
            fetch(get("/"));
            awaitNoCalls();
        }
        assertThat(server.requests()).isEqualTo(3);
    }

    @Test
    void idleConnectionIsGivenUpBeforeTheServersKeepAliveTimeout() {
        start();
        relayed(Http.status(200, Http.length(0), "Keep-Alive: timeout=1")).assertOk("");
        eventually(() -> assertThat(server.openConnections()).isZero());
    }

    @Test
    void ejectedServerComesBack() {
        server.answer(PoolTest::readAndDie);
        start(serversAre(server, other), IN_TURN, "pools.app.eject: {after-failures: 1, for: 200ms}");
        bodies(2, get("/"));
        assertThat(server.requests()).isPositive();

        server.answerWith("back");
        eventually(() -> fetch(get("/")).assertOk("back"));
    }

    @Test
    void atMostHalfThePoolIsEjected() {
        server.close();
        other.close();
        start(serversAre(server, other), "pools.app.eject: {after-failures: 1, for: 5m}");
        for (int n = 0; n < 6; n++) {
            fetch(get("/")).assertOwn(502, "connect-failed");
        }
        assertThat(pool().servers()).filteredOn(each -> each.ejected()).hasSize(1);
    }

    @Test
    void serverThatFailsFastDoesNotAttractTheTraffic() {
        server.answer(PoolTest::readAndDie);
        Server slow = newServer();
        start(serversAre(slow), "pools.app.eject: {after-failures: 5, for: 5m}");
        Wire first = send(get("/"));
        Exchange busy = slow.take();
        slow.answerWith("slow");
        reload(serversAre(server, slow), "pools.app.eject: {after-failures: 5, for: 5m}");

        assertThat(bodies(30, post("/", "x"))).filteredOn("slow"::equals).hasSizeGreaterThanOrEqualTo(25);
        busy.ok("");
        first.response().assertOk("");
    }

    @Test
    void healthChecksTakeAServerOutAndPutItBack() {
        server.answerWith("first");
        start(serversAre(server, other), IN_TURN, CHECKED);
        server.answerHealthWith(503);
        eventually(() -> assertThat(stateOf(server).healthy()).isFalse());
        int before = server.requests();
        eventually(() -> assertThat(bodies(6, get("/"))).containsOnly("other"));
        assertThat(server.requests()).isEqualTo(before);

        server.answerHealthWith(204);
        eventually(() -> fetch(get("/")).assertOk("first"));
    }

    @Test
    void aHealthCheckNamesTheServerUnlessItHasAHostOfItsOwn() {
        start(CHECKED);
        eventually(() -> assertThat(server.healthHost()).isEqualTo("127.0.0.1:" + server.port()));

        reload("pools.app.health: {path: " + Server.HEALTH_PATH + ", every: 200ms, host: checks.test}");
        eventually(() -> assertThat(server.healthHost()).isEqualTo("checks.test"));
        assertThat(forwarded(get("/")).head().value("Host")).isEqualTo(Http.HOST);
    }

    @Test
    void addedServerStartsSlowly() {
        server.answerWith("first");
        start("pools.app.slow-start: 1h");
        reload(serversAre(server, other), "pools.app.slow-start: 1h");
        assertThat(bodies(100, get("/"))).filteredOn("other"::equals).hasSizeLessThan(35);
    }

    @Test
    void serversAreFoundByName() {
        server.answerWith("named");
        start("pools.app.servers: [dns+http://localhost:" + server.port() + "]", "pools.app.host: server");
        eventually(() -> fetch(get("/")).assertOk("named"));
    }

    private List<String> bodies(int count, String request) {
        return Stream.generate(() -> fetch(request))
                .limit(count)
                .map(Message::body)
                .toList();
    }

    private static void readAndDie(Exchange exchange) {
        exchange.request();
        exchange.wire().close();
    }
}
