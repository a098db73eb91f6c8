package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static headgate.contract.harness.Waiting.pause;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A client may leave at any moment. */
class LeavingTest extends Contract {
    private static final List<Consumer<Wire>> WAYS = List.of(Wire::close, Wire::reset, Wire::halfClose);

    @TestFactory
    Stream<DynamicTest> clientThatLeavesTheQueueIsNeverForwarded() {
        start(ONE_PERMIT);
        return each(
                request -> {
                    Wire first = send(get("/first"));
                    Exchange holder = server.take("/first");
                    for (Consumer<Wire> leave : WAYS) {
                        leave.accept(enqueue(request));
                        awaitQueued(0);
                    }
                    Wire last = enqueue(get("/last"));
                    holder.ok("first");
                    first.response().assertOk("first");
                    server.take("/last").ok("last");
                    last.response().assertOk("last");
                },
                get("/gone"),
                post("/gone", "small"),
                request("POST", "/gone", length(100_000)),
                request("POST", "/gone", length(100_000)) + "the start of a body",
                request("POST", "/gone", CHUNKED) + chunk("all") + Http.LAST_CHUNK,
                request("PUT", "/gone", "Expect: 100-continue", length(5)),
                get("/gone") + get("/gone-too"));
    }

    @Test
    void holdKeepsThePermitUntilTheServerAnswers() {
        start(ONE_PERMIT);
        // A client that has only closed its sending half is still there for the answer.
        for (Consumer<Wire> leave : List.<Consumer<Wire>>of(Wire::close, Wire::reset)) {
            Wire client = send(post("/work", "order"));
            Exchange work = server.take("/work");
            work.request().assertBody("order");
            leave.accept(client);
            Wire next = enqueue(get("/next"));
            pause(Duration.ofMillis(150));
            assertThat(limit().queued()).isEqualTo(1);

            work.send(Http.status(200, CHUNKED));
            server.take("/next").ok("next");
            next.response().assertOk("next");
            work.wire().assertEnds();
        }
    }

    @Test
    void holdEndsAtTheResponseTimeout() {
        start("pools.app.timeouts.response: 300ms");
        Wire client = send(get("/"));
        Exchange work = server.take();
        client.reset();
        work.wire().assertEnds();
    }

    @Test
    void cancelClosesTheServersConnectionAtOnce() {
        start("pools.app.on-client-disconnect: cancel");
        for (String request : List.of(get("/"), post("/", "small"), post("/", "large".repeat(14_000)))) {
            for (Consumer<Wire> leave : WAYS) {
                Wire client = send(request);
                Exchange work = server.take();
                assertThat(work.request().whole()).isTrue();
                leave.accept(client);
                work.wire().assertEnds();
                awaitInFlight(0);
            }
        }
        assertThat(server.requests()).isEqualTo(9);
    }

    @TestFactory
    Stream<DynamicTest> leavingWithinAnUploadCutsItEvenUnderHold() {
        start();
        return each(
                part -> WAYS.forEach(leave -> {
                    Wire client = send(part);
                    Exchange upload = server.take();
                    leave.accept(client);
                    upload.request().assertCut();
                }),
                request("POST", "/", length(70_000)) + "x".repeat(69_999),
                request("POST", "/", CHUNKED),
                request("POST", "/", CHUNKED) + chunk("whole chunk"),
                request("POST", "/", CHUNKED) + "9\r\nhalf",
                request("POST", "/", CHUNKED) + chunk("all") + "0\r\nX-Trailer: 1\r\n");
    }

    @Test
    void smallBodyThatIsCutNeverReachesTheServer() {
        start();
        Wire client = send(request("POST", "/", length(10)) + "half");
        eventually(() -> assertThat(status().calls()).isEqualTo(1));
        client.close();
        eventually(() -> assertThat(status().calls()).isZero());
        assertThat(server.requests()).isZero();
    }

    @TestFactory
    Stream<DynamicTest> leavingWithinADownloadCutsASilentServerOff() {
        start();
        return each(
                part -> WAYS.forEach(leave -> {
                    Wire client = send(get("/"));
                    Exchange download = server.take().send(part);
                    client.head();
                    leave.accept(client);
                    download.wire().assertEnds();
                }),
                Http.status(200, length(100)) + "part",
                Http.status(200, CHUNKED) + chunk("part"),
                Http.status(200));
    }
}
