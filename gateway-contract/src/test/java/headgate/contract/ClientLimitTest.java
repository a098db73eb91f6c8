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
import static headgate.contract.harness.Waiting.pause;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Everything under {@code clients:}. */
class ClientLimitTest extends Contract {
    @Test
    void connectionPastTheMostIsRefusedUntilAnotherCloses() {
        start("clients.max-connections: 2");
        server.answerWith("served");
        Wire first = connect();
        first.fetch(get("/")).assertOk("served");
        connect().fetch(get("/")).assertOk("served");

        Wire third = send(get("/"));
        third.response().assertOwn(503, "too-many-connections");
        third.assertEnds();
        first.fetch(get("/")).assertOk("served");

        first.close();
        eventually(() -> fetch(get("/")).assertOk("served"));
    }

    @TestFactory
    Stream<DynamicTest> headPastTheMostGets431() {
        start("clients.max-head: 4KiB");
        forwarded(get("/" + "t".repeat(1900), "X-Fits: " + "f".repeat(1900)));
        return each(
                request -> {
                    Wire client = send(request);
                    assertThat(client.response().status()).isEqualTo(431);
                    client.assertEnds();
                },
                get("/", "X-One: " + "x".repeat(4200)),
                get("/", "X-Many: 0123456789\r\n".repeat(250) + "X-Last: 1"),
                get("/" + "t".repeat(3000), "X-Both: " + "x".repeat(3000)),
                get("/" + "t".repeat(4200)),
                "GET / HTTP/1.1\r\nX-Endless: " + "x".repeat(50_000));
    }

    @Test
    void declaredBodyPastTheMostIsRefusedUnread() {
        start("clients.max-body: 100KiB");
        forwarded(post("/", noise(102_400))).assertBody(noise(102_400));

        connect().sendInBackground(post("/", noise(5_000_000))).response().assertOwn(413, "body-too-large");
        assertThat(server.requests()).isEqualTo(1);
    }

    @Test
    void chunkedBodyIsCutWhereItPassesTheMost() {
        start("clients.max-body: 1KiB");
        forwarded(request("POST", "/", CHUNKED) + chunk(noise(1024)) + LAST_CHUNK);

        Wire client = send(request("POST", "/", CHUNKED) + chunk(noise(1024)));
        Exchange exchange = server.take();
        client.send(chunk("!") + LAST_CHUNK);
        client.response().assertOwn(413, "body-too-large");
        exchange.request().assertCut();
        assertThat(exchange.request().body().length()).isLessThanOrEqualTo(1024);
    }

    @TestFactory
    Stream<DynamicTest> headThatNeverEndsIsCutOff() {
        start("clients.head-timeout: 300ms");
        return each(
                drop -> {
                    Wire client = send("GET / HTTP/1.1\r\nHost: slow.test\r\nX-Slow: 1");
                    drip(client, drop);
                    assertThat(client.rest()).matches("(?s)|HTTP/1.1 408 .*");
                },
                "",
                "1",
                "\r\nX-More: 1");
    }

    @Test
    void secondHeadOnAConnectionHasItsOwnTimeout() {
        start("clients.head-timeout: 1s");
        server.answerWith("served");
        Wire client = connect();
        client.fetch(get("/")).assertOk("served");
        pause(Duration.ofMillis(1200));
        client.fetch(get("/")).assertOk("served");
        assertThat(client.send("GET / HT").rest()).matches("(?s)|HTTP/1.1 408 .*");
    }

    @Test
    void idleConnectionIsClosedButABusyOneIsNot() {
        start("clients.idle-timeout: 1s");
        Wire busy = send(get("/"));
        Exchange slow = server.take();
        Tunnel tunnel = Tunnel.open(connect(), server);
        Wire idle = send(get("/"));
        server.take().ok("quick");
        idle.response().assertOk("quick");
        idle.assertEnds();
        pause(Duration.ofMillis(200));

        slow.ok("slow");
        busy.response().assertOk("slow");
        tunnel.assertCarries();
        tunnel.close();
    }

    @Test
    void connectionThatNeverSpeaksIsClosed() {
        start("clients.idle-timeout: 300ms", "clients.head-timeout: 300ms");
        assertThat(connect().rest()).matches("(?s)|HTTP/1.1 408 .*");
    }

    @TestFactory
    Stream<DynamicTest> uploadThatStallsOrDripsGets408() {
        start("clients.stall-timeout: 300ms", "clients.min-rate: 10KiB");
        server.answer(Exchange::request);
        return each(
                framing -> Stream.of("", chunk("drop")).forEach(drop -> {
                    Wire client = send(request("POST", "/", framing));
                    drip(client, drop);
                    client.response().assertOwn(408, "client-timeout");
                }),
                length(60_000),
                length(6_000_000),
                CHUNKED);
    }

    @Test
    void clientThatStopsReadingIsCutOff() {
        start("clients.stall-timeout: 300ms");
        Wire client = connectWithSmallWindow().send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED));
        exchange.wire().floodWithChunks();
        exchange.wire().assertEnds();
        client.response().assertCut();
    }

    @Test
    void timeInTheQueueOrAtTheServerIsNotHeldAgainstTheClient() {
        start(ONE_PERMIT, "clients.stall-timeout: 1s");
        Wire first = send(get("/first"));
        Exchange holder = server.take().send(Http.status(200, CHUNKED));
        String body = noise(70_000);
        Wire waiter = enqueue(post("/second", body));
        pause(Duration.ofMillis(1300));

        holder.finish(LAST_CHUNK);
        first.response().assertOk("");
        server.take().ok("stored").request().assertBody(body);
        waiter.response().assertOk("stored");
    }

    @Test
    void bodiesStreamOnceTheBufferIsSpent() {
        start("clients.max-buffered: 64KiB");
        String body = noise(40_000);
        Wire buffered = send(request("POST", "/buffered", length(body.length())));
        eventually(() -> assertThat(status().bufferedBytes()).isEqualTo(body.length()));

        Wire streamed = send(request("POST", "/streamed", length(body.length())) + body.charAt(0));
        Exchange exchange = server.take("/streamed");
        assertThat(status().bufferedBytes()).isEqualTo(body.length());
        streamed.send(body.substring(1));
        exchange.ok("streamed").request().assertBody(body);
        streamed.response().assertOk("streamed");
        buffered.close();
    }

    private static void drip(Wire client, String drop) {
        Waiting.spawn(() -> Wire.untilCut(() -> {
            while (!drop.isEmpty()) {
                pause(Duration.ofMillis(40));
                client.send(drop);
            }
        }));
    }
}
