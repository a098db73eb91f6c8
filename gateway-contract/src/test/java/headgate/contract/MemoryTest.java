package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Ballast;
import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Server;
import headgate.contract.harness.Wire;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** While memory is short, what is large is refused and what is ordinary passes. */
class MemoryTest extends Contract {
    private static final String COOKIE = "cookie: " + "c".repeat(20_000);

    @Test
    void largeHeadsAreRefusedUntilThereIsRoomAgain() {
        start();
        server.answerWith("served");
        try (var _ = new Ballast(running.gateway())) {
            assertThat(fetch(get("/", COOKIE)).status()).isEqualTo(503);
            assertThat(send("GET / HTTP/1.1\r\n" + COOKIE).response().status()).isEqualTo(503);
            fetch(post("/", "small")).assertOk("served");
        }
        fetch(get("/", COOKIE)).assertOk("served");
        eventually(() -> assertThat(admin.count("reason=\"memory-exhausted\"")).isEqualTo(2));
    }

    @Test
    void connectionThatOnceHadALargeHeadOutlivesAShortage() {
        start();
        Wire client = send(get("/", COOKIE));
        server.take().ok("first");
        client.response().assertOk("first");
        client.send(get("/"));
        Exchange second = server.take();

        try (var _ = new Ballast(running.gateway())) {
            second.ok("second");
            client.response().assertOk("second");
            server.answerWith("third");
            client.fetch(get("/")).assertOk("third");
        }
    }

    @TestFactory
    Stream<DynamicTest> inputThatIsKeptIsCounted() {
        start("pools.app.on-client-disconnect: cancel");
        server.answer(exchange -> exchange.wire().rest());
        return each(
                before -> {
                    Wire client = send(before);
                    eventually(() -> assertThat(status().calls()).isEqualTo(before.contains("\r\n\r\n") ? 1 : 0));
                    long held = status().memory().held();

                    client.send(COOKIE.substring(0, 15_000));

                    eventually(() -> assertThat(status().memory().held()).isGreaterThanOrEqualTo(held + 15_000));
                    client.reset();
                    eventually(() -> assertThat(status().memory().held()).isZero());
                },
                "GET /unfinished HTTP/1.1\r\n",
                get("/running") + "GET /pipelined HTTP/1.1\r\n",
                Http.request("POST", "/trailers", CHUNKED) + "0\r\n");
    }

    @Test
    void bodyThatWaitsForAConnectionNeedsRoom() {
        Server silent = newTlsServer(UnaryOperator.identity());
        silent.ignoreConnections();
        start(serversAre(silent));
        Http2Client client = new Http2Client(connect());
        try (var _ = new Ballast(running.gateway())) {
            client.begin("POST", "/").send(noise(9000)).response().assertOwn(503, "memory-exhausted");
        }
    }

    @Test
    void largeBodyGetsNoPlaceInAQueue() {
        start(ONE_PERMIT);
        Wire first = send(get("/"));
        Exchange holder = server.take();
        try (var _ = new Ballast(running.gateway())) {
            send(Http.request("POST", "/", length(60_000))).response().assertOwn(503, "memory-exhausted");
        }
        holder.ok("first");
        first.response().assertOk("first");
    }

    @Test
    void longResponseIsRefusedBeforeItsHead() {
        start();
        try (var _ = new Ballast(running.gateway())) {
            relayed(Http.ok(noise(200_000))).assertOwn(503, "memory-exhausted");
        }
    }

    @Test
    void responseThatBacksUpIsCut() {
        start();
        Http2Client client = new Http2Client(connect());
        try (var _ = new Ballast(running.gateway())) {
            Http2Client.Stream unread = client.get("/");
            server.take().send(Http.status(200, CHUNKED)).wire().floodWithChunks();
            unread.response().assertCut();

            connectWithSmallWindow().send(get("/"));
            server.take().send(Http.status(200, CHUNKED)).wire().floodWithChunks();
            awaitNoCalls();
        }
    }
}
