package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import org.junit.jupiter.api.Test;

/** Under {@code hold-streams: auto} a call counts while it is busy, whatever its content type. */
class ParkingTest extends Contract {
    private static final String AUTO = "pools.app.limit.hold-streams: auto";

    @Test
    void anIdleResponseLetsAWaiterInAndCountsAgainOnceItFlows() {
        start(ONE_PERMIT, AUTO);
        Wire client = send(get("/feed"));
        Exchange feed = server.take().send(Http.status(200, "Content-Type: application/x-ndjson", CHUNKED));
        Head head = client.head();
        forwarded(get("/meanwhile"));
        assertThat(limit().parked()).isEqualTo(1);

        flowUntilCounted(feed, client);
        assertThat(limit().parked()).isZero();
        assertThat(limit().inFlight()).isEqualTo(1);
        feed.finish(LAST_CHUNK);
        client.body(head).assertOk("");
    }

    @Test
    void theDefaultLimitCountsABusyEventStreamUntilItsClientLeaves() {
        start("pools.app.limit.policy: gradient");
        Wire client = send(get("/chat"));
        Exchange tokens = server.take().send(Http.status(200, "Content-Type: text/event-stream", CHUNKED));
        client.head();
        flowUntilCounted(tokens, client);
        assertThat(limit().inFlight()).isEqualTo(1);

        client.close();
        tokens.wire().assertEnds();
        awaitNoCalls();
        assertThat(limit().streaming()).isZero();
    }

    @Test
    void aLongPollIsParkedOnceOtherCallsOvertakeItAndStillGetsItsAnswer() {
        start("pools.app.limit.policy: gradient");
        Wire client = send(get("/poll"));
        Exchange poll = server.take();
        eventually(() -> {
            forwarded(get("/item"));
            assertThat(limit().parked()).isEqualTo(1);
        });
        awaitInFlight(0);

        poll.ok("news");
        client.response().assertOk("news");
        eventually(() -> assertThat(limit().parked()).isZero());
    }

    private void flowUntilCounted(Exchange stream, Wire client) {
        eventually(() -> {
            stream.send(chunk("x"));
            assertThat(client.chunks(1)).isEqualTo("x");
            assertThat(limit().streaming()).isEqualTo(1);
        });
    }
}
