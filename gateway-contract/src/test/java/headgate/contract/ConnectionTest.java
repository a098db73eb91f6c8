package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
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
import headgate.contract.harness.Wire;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Kept-alive connections on both sides. */
class ConnectionTest extends Contract {
    @Test
    void pipelinedRequestsOfEveryKindAreAnsweredInOrder() {
        start();
        server.answer(exchange ->
                exchange.ok(exchange.head().target() + exchange.request().body().length()));
        Wire client = connect()
                .sendInBackground(post("/small", "abc")
                        + get("/none")
                        + post("/large", noise(200_000))
                        + request("PUT", "/chunked", CHUNKED)
                        + chunk("12345")
                        + LAST_CHUNK
                        + get("/last"));
        for (String body : List.of("/small3", "/none0", "/large200000", "/chunked5", "/last0")) {
            client.response().assertOk(body);
        }
    }

    @Test
    void longPipelineIsAnsweredInOrder() {
        start();
        server.answer(exchange -> exchange.ok(exchange.head().target()));
        Wire client = connect()
                .sendInBackground(
                        IntStream.range(0, 500).mapToObj(n -> get("/" + n)).collect(Collectors.joining()));
        for (int n = 0; n < 500; n++) {
            client.response().assertOk("/" + n);
        }
    }

    @Test
    void requestSentWhileAnEarlierOneWaitsIsKept() {
        start();
        Wire client = send(get("/first"));
        Exchange first = server.take("/first");
        client.send(post("/second", "body"));
        first.ok("one");
        server.take("/second").ok("two").request().assertBody("body");
        client.response().assertOk("one");
        client.response().assertOk("two");
    }

    @Test
    void clientThatAsksToCloseIsClosedAndTheServerIsKept() {
        start();
        server.answerWith("bye");
        Wire client = send(get("/", "Connection: Close") + get("/ignored"));
        Message response = client.response();
        response.assertOk("bye");
        assertThat(response.head().value("Connection")).isEqualToIgnoringCase("close");
        client.assertEnds();
        awaitIdleConnections(server, 1);
        assertThat(server.requests()).isEqualTo(1);
    }

    @TestFactory
    Stream<DynamicTest> serverThatWillCloseIsClosedAndTheClientIsKept() {
        start();
        Wire client = connect();
        return each(
                response -> {
                    client.send(get("/"));
                    Exchange exchange = server.take().send(response + "bye");
                    client.response().assertOk("bye");
                    exchange.wire().assertEnds();
                },
                Http.status(200, "Connection: close", length(3)),
                head("HTTP/1.0 200 OK", length(3)),
                Http.status(200, "Connection: X-Other, CLOSE", length(3)));
    }

    @Test
    void oldClientIsKeptOnlyIfItAsks() {
        start();
        server.answerWith("old");
        Wire client = connect();
        Message kept = client.fetch(head("GET / HTTP/1.0", "Connection: Keep-Alive"));
        assertThat(kept.head().value("Connection")).isEqualToIgnoringCase("keep-alive");
        client.fetch(head("GET / HTTP/1.0")).assertOk("old");
        client.assertEnds();
    }

    @Test
    void oldClientThatAsksToStayIsClosedToEndABodyOfUnknownLength() {
        start();
        Wire client = send(head("GET / HTTP/1.0", "Connection: keep-alive"));
        server.take().finish(Http.status(200, CHUNKED) + chunk("plain") + "0\r\nX-Trailer: 1\r\n\r\n");
        Message response = client.response();
        response.assertOk("plain");
        assertThat(response.head().names()).doesNotContain("transfer-encoding");
    }

    @TestFactory
    Stream<DynamicTest> idleConnectionThatTheServerEndedFailsNoRequest() {
        start("pools.app.retry.attempts: 1");
        List<Consumer<Wire>> endings = List.of(
                Wire::close,
                Wire::reset,
                wire -> wire.send(Http.status(408, "Connection: close", length(0)))
                        .close());
        Wire client = connect();
        return each(
                request -> endings.forEach(ending -> {
                    client.send(get("/"));
                    Exchange earlier = server.take().ok("earlier");
                    client.response().assertOk("earlier");
                    awaitIdleConnections(server, 1);
                    ending.accept(earlier.wire());
                    // The server's thread holds the socket open until it has woken from its read.
                    eventually(() -> assertThat(server.openConnections()).isZero());

                    client.sendInBackground(request);
                    assertThat(server.take().ok("later").request().whole()).isTrue();
                    client.response().assertOk("later");
                }),
                get("/"),
                post("/", "small"),
                post("/", "large".repeat(30_000)),
                request("PATCH", "/", CHUNKED) + chunk("chunked") + LAST_CHUNK);
    }

    @Test
    void getThatMeetsTheClosingOfAnIdleConnectionGoesOnANewOne() {
        start("pools.app.retry.attempts: 1");
        Wire client = clientWithAnIdleServerConnection().send(get("/"));
        Exchange unlucky = server.take();
        assertThat(unlucky.reused()).isTrue();
        unlucky.wire().close();

        assertThat(server.take().ok("fresh").reused()).isFalse();
        client.response().assertOk("fresh");
    }

    @Test
    void postThatTheServerMayHaveReadIsNotSentAgain() {
        start();
        Wire client = clientWithAnIdleServerConnection().send(post("/pay", "1"));
        server.take("/pay").wire().reset();
        client.response().assertOwn(502, "server-closed");
        assertThat(server.requests()).isEqualTo(2);
    }

    @Test
    void noMoreConnectionsStayIdleThanAllowed() {
        start("pools.app.idle.max: 2");
        List<Wire> clients = Stream.generate(() -> send(get("/"))).limit(6).toList();
        Stream.generate(server::take).limit(6).toList().forEach(exchange -> exchange.ok("ok"));
        clients.forEach(client -> client.response().assertOk("ok"));
        eventually(() -> assertThat(server.openConnections()).isBetween(1, 2));
    }

    @Test
    void idleServerConnectionIsClosedAtItsTimeout() {
        start("pools.app.idle.timeout: 200ms");
        forwarded(get("/"));
        eventually(() -> assertThat(server.openConnections()).isZero());
        awaitIdleConnections(server, 0);
    }

    private Wire clientWithAnIdleServerConnection() {
        Wire client = send(get("/warm"));
        server.take().ok("warm");
        client.response().assertOk("warm");
        awaitIdleConnections(server, 1);
        return client;
    }
}
