package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;

class DrainTest extends Contract {
    @Test
    void runningAndQueuedRequestsFinishAndAreToldToClose() {
        start(ONE_PERMIT, "drain.timeout: 5m");
        Wire idle = connect();
        Wire first = send(get("/running"));
        Exchange holder = server.take();
        Wire second = enqueue(get("/queued"));

        var drained = beginDrain();
        awaitClosedPort();
        assertThat(admin.readiness()).isEqualTo(503);
        assertThat(admin.ask("GET", "/healthz").status()).isEqualTo(200);
        holder.ok("finished");
        server.take("/queued").ok("finished");
        for (Wire client : List.of(first, second)) {
            assertFinishedAndClosed(client);
        }
        assertThat(drained).succeedsWithin(PATIENCE);
        idle.assertEnds();
    }

    @Test
    void responseThatTheClientTakesLateIsNotCut() {
        start("drain.timeout: 5m");
        String body = Http.noise(300_000);
        Wire client = connectWithSmallWindow().send(get("/"));
        Exchange exchange = server.take();
        var drained = beginDrain();
        exchange.wire().sendInBackground(Http.ok(body));
        client.response().assertOk(body);
        assertThat(drained).succeedsWithin(PATIENCE);
    }

    @Test
    void newClientsAreServedDuringTheDelay() {
        start("drain.delay: 5m");
        server.answerWith("finished");
        var _ = beginDrain();
        assertThat(admin.readiness()).isEqualTo(503);
        assertFinishedAndClosed(send(get("/")));
    }

    @Test
    void whatOutlastsTheTimeoutIsCut() {
        start("drain.timeout: 300ms");
        Tunnel tunnel = Tunnel.open(connect(), server);
        Wire client = send(get("/endless"));
        Exchange endless = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        Head head = client.head();

        assertThat(beginDrain()).succeedsWithin(PATIENCE);
        client.body(head).assertCut();
        endless.wire().assertEnds();
        tunnel.client().assertEnds();
        tunnel.server().assertEnds();
    }

    private static void assertFinishedAndClosed(Wire client) {
        Message response = client.response();
        response.assertOk("finished");
        assertThat(response.head().value("Connection")).isEqualToIgnoringCase("close");
        client.assertEnds();
    }
}
