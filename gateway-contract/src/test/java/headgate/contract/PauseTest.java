package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.pause;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Wire;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A pause is held against the side that causes it, and against no other. */
class PauseTest extends Contract {
    private static final Duration STALL = Duration.ofMillis(600);
    private static final String SERVER_STALL = "pools.app.timeouts.stall: 600ms";
    private static final String CLIENT_STALL = "clients.stall-timeout: 600ms";
    private static final Duration LONGER = STALL.multipliedBy(3).dividedBy(2);

    @Test
    void serverThatWaitsForTheUploadHasNotStalled() {
        start(SERVER_STALL);
        Wire client = send(request("POST", "/", CHUNKED) + chunk("one"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED));
        Head head = client.head();
        pause(LONGER);
        client.send(LAST_CHUNK);
        exchange.finish(chunk("done") + LAST_CHUNK);
        client.body(head).assertOk("done");
    }

    @Test
    void serverThatTheClientHoldsBackHasNotStalled() {
        start(SERVER_STALL);
        String body = noise(12 << 20);
        server.answerWith(body);
        Wire client = send(get("/"));
        Head head = client.head();
        pause(LONGER);
        client.body(head).assertOk(body);
    }

    @Test
    void clientThatTheServerHoldsBackIsNotSlow() {
        start(CLIENT_STALL);
        String body = noise(12 << 20);
        Wire client = connect().sendInBackground(post("/", body));
        Exchange exchange = server.take();
        pause(LONGER);
        exchange.ok("taken").request().assertBody(body);
        client.response().assertOk("taken");
    }

    @Test
    void clientOfATunnelMayBeSilent() {
        start(CLIENT_STALL);
        Tunnel tunnel = Tunnel.open(connect(), server);
        pause(LONGER);
        tunnel.assertCarries();
        tunnel.close();
    }

    @Test
    void tunnelEndsWhenItsClientTakesNothing() {
        start(CLIENT_STALL);
        Tunnel tunnel = Tunnel.open(connectWithSmallWindow(), server);
        tunnel.server().floodWithChunks();
        awaitNoCalls();
    }

    @Test
    void eventStreamEndsWhenItIsSilentBothWays() {
        start(SERVER_STALL);
        Wire client = send(get("/"));
        Exchange events = server.take().send(Http.status(200, "Content-Type: text/event-stream", CHUNKED));
        client.response().assertCut();
        events.wire().assertEnds();
    }
}
