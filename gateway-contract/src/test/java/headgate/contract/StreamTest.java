package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Bodies flow as they are made, at the pace of the slower side. */
class StreamTest extends Contract {
    private static final String EVENTS = Http.status(200, "Content-Type: text/event-stream", CHUNKED);

    /** Far more than the kernel holds for two connections, and far less than a gateway would that read on. */
    private static final long IN_TRANSIT = 96L << 20;

    @Test
    void eachPieceOfAResponseWithALengthIsPassedOnAtOnce() {
        start();
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, length(3)));
        assertThat(client.head().status()).isEqualTo(200);
        for (String piece : new String[] {"a", "b", "c"}) {
            exchange.send(piece);
            assertThat(client.read(1)).isEqualTo(piece);
        }
    }

    @Test
    void dataIsPassedOnWhileTheNextChunkIsIncomplete() {
        start();
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("one") + "6\r");
        Head head = client.head();
        assertThat(client.chunks(3)).isEqualTo("one");
        exchange.send("\ntwo");
        assertThat(client.chunks(3)).isEqualTo("two");
        exchange.finish("end\r\n" + LAST_CHUNK);
        client.body(head).assertOk("end");
    }

    @Test
    void responseEndedByClosingStreamsAndKeepsTheClient() {
        start();
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200) + "first");
        Head head = client.head();
        assertThat(client.chunks(5)).isEqualTo("first");
        exchange.send("last").wire().close();
        client.body(head).assertOk("last");

        server.answerWith("again");
        client.fetch(get("/")).assertOk("again");
    }

    @Test
    void requestAndResponseFlowAtTheSameTime() {
        start();
        Wire client = send(request("POST", "/", CHUNKED) + chunk("ping"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED));
        Head head = client.head();
        for (int turn = 0; turn < 3; turn++) {
            assertThat(exchange.wire().chunks(4)).isEqualTo("ping");
            exchange.send(chunk("pong"));
            assertThat(client.chunks(4)).isEqualTo("pong");
            client.send(turn < 2 ? chunk("ping") : LAST_CHUNK);
        }
        exchange.finish(LAST_CHUNK).request().assertBody("");
        client.body(head).assertOk("");
    }

    @Test
    void earlyAnswerReachesAClientThatIsStillSending() {
        start();
        Wire client = send(request("POST", "/", CHUNKED));
        client.floodWithChunks();
        server.take().send(Http.status(401, length(6)) + "log in");

        var response = client.response();
        assertThat(response.status()).isEqualTo(401);
        response.assertBody("log in");
    }

    @Test
    void connectionWithAnUnfinishedRequestIsNotReused() {
        start();
        Wire client = send(request("POST", "/", length(100_000)) + "part");
        Exchange exchange = server.take().send(Http.ok("enough"));
        client.response().assertOk("enough");
        exchange.request().assertCut();
    }

    @Test
    void clientThatStopsReadingStopsTheServer() {
        start();
        Wire client = send(get("/"));
        AtomicLong sent = server.take().send(Http.status(200, CHUNKED)).wire().floodWithChunks();
        long stoppedAt = awaitStandstill(sent);

        client.head();
        assertThat(client.chunks((int) stoppedAt + 1)).startsWith(noise(32 * 1024));
        client.close();
    }

    @Test
    void serverThatStopsReadingStopsTheClient() {
        start();
        Wire client = send(request("GET", "/", CHUNKED));
        AtomicLong sent = client.floodWithChunks();
        Exchange exchange = server.take();
        long stoppedAt = awaitStandstill(sent);

        assertThat(exchange.wire().chunks((int) stoppedAt + 1)).startsWith(noise(32 * 1024));
        client.reset();
        exchange.request().assertCut();
    }

    @TestFactory
    Stream<DynamicTest> eventStreamFreesItsPermitAtTheHead() {
        start(ONE_PERMIT);
        return each(
                type -> {
                    Wire client = send(get("/events"));
                    Exchange events = server.take().send(Http.status(200, "Content-Type: " + type, CHUNKED));
                    Head head = client.head();
                    forwarded(get("/meanwhile"));
                    events.finish(chunk("data: 1\n\n") + LAST_CHUNK);
                    client.body(head).assertOk("data: 1\n\n");
                },
                "text/event-stream",
                "Text/Event-Stream; charset=utf-8");
    }

    @Test
    void holdStreamsKeepsThePermitOfAnEventStream() {
        start(ONE_PERMIT, "pools.app.limit.hold-streams: true");
        assertHoldsThePermitToItsEnd(EVENTS);
    }

    @Test
    void anyOtherStreamKeepsItsPermit() {
        start(ONE_PERMIT);
        assertHoldsThePermitToItsEnd(Http.status(200, "Content-Type: application/x-ndjson", CHUNKED));
    }

    @Test
    void silentEventStreamEndsWhenItsClientLeaves() {
        start();
        Wire client = send(get("/events"));
        Exchange events = server.take().send(EVENTS);
        client.head();
        client.close();
        events.wire().assertEnds();
    }

    private void assertHoldsThePermitToItsEnd(String responseHead) {
        Wire client = send(get("/stream"));
        Exchange stream = server.take().send(responseHead);
        Head head = client.head();
        Wire next = enqueue(get("/next"));

        stream.finish(LAST_CHUNK);
        client.body(head).assertOk("");
        server.take("/next").ok("next");
        next.response().assertOk("next");
    }

    private static long awaitStandstill(AtomicLong sent) {
        long bytes = Waiting.standstill(sent::get, IN_TRANSIT);
        assertThat(bytes).as("bytes sent that nobody has read").isLessThan(IN_TRANSIT);
        return bytes;
    }
}
