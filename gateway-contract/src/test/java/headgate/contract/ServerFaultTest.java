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
import static headgate.contract.harness.Waiting.pause;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The client learns the truth when a server dies or falls silent. */
class ServerFaultTest extends Contract {
    @TestFactory
    Stream<DynamicTest> responseCutWithinItsHeadBecomes502() {
        start();
        return each(
                part -> {
                    Wire client = send(post("/", "once"));
                    Exchange exchange = server.take();
                    exchange.request();
                    exchange.send(part).wire().close();
                    assertThat(client.response().reason()).isIn("server-closed", "bad-response");
                },
                "",
                "HTTP/1.1 2",
                "HTTP/1.1 200 OK\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n",
                Http.status(103));
    }

    @TestFactory
    Stream<DynamicTest> responseCutWithinItsBodyNeverLooksWhole() {
        start();
        return each(
                part -> {
                    assertCutShows(get("/"), part, Wire::close);
                    assertCutShows(get("/"), part, Wire::reset);
                },
                Http.status(200, length(1)),
                Http.status(200, length(10)) + "123456789",
                Http.status(200, CHUNKED),
                Http.status(200, CHUNKED) + "5\r\nab",
                Http.status(200, CHUNKED) + "2\r\nab",
                Http.status(200, CHUNKED) + chunk("ab") + "0",
                Http.status(200, CHUNKED) + chunk("ab") + "0\r\nX-Checksum: 1",
                Http.status(200, "Content-Type: text/event-stream", CHUNKED) + chunk("data: 1\n\n"));
    }

    @Test
    void resetWithinABodyThatAClosingEndsNeverLooksWhole() {
        start();
        assertCutShows(get("/"), Http.status(200) + "part", Wire::reset);
    }

    /** Its body ends with the connection, so only a reset can tell it. */
    @Test
    void oldClientIsResetWhenItsResponseIsCut() {
        start();
        assertCutShows(head("GET / HTTP/1.0"), Http.status(200, CHUNKED) + chunk("part"), Wire::close);
    }

    @Test
    void serverThatDiesDuringAnUploadGives502() {
        start();
        Wire client = send(request("POST", "/", CHUNKED) + chunk("start"));
        server.take().wire().reset();
        client.response().assertOwn(502, "server-closed");
    }

    @Test
    void serverThatAcceptsNoConnectionGives504() throws IOException {
        List<Socket> backlog = new ArrayList<>();
        try (ServerSocket full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            fill(full, backlog);
            start(
                    "pools.app.servers: [http://127.0.0.1:" + full.getLocalPort() + "]",
                    "pools.app.timeouts.connect: 200ms");
            fetch(post("/", "unsent")).assertOwn(504, "connect-timeout");
        } finally {
            for (Socket waiting : backlog) {
                waiting.close();
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> responseTimeoutCoversTheWholeHeadAndIsNotRetried() {
        start("pools.app.timeouts.response: 200ms");
        return each(
                part -> {
                    int before = server.requests();
                    Wire client = send(get("/"));
                    Exchange exchange = server.take();
                    Wire.untilCut(() -> exchange.send(part));
                    client.response().assertOwn(504, "response-timeout");
                    exchange.wire().assertEnds();
                    assertThat(server.requests()).isEqualTo(before + 1);
                },
                "",
                "HTTP/1.1 200 OK\r\nX-Part",
                Http.status(102));
    }

    @Test
    void drippedInterimResponsesDoNotPutTheTimeoutOff() {
        start("pools.app.timeouts.response: 300ms");
        server.answer(exchange -> {
            while (true) {
                exchange.send(Http.status(102));
                pause(Duration.ofMillis(20));
            }
        });
        fetch(get("/")).assertOwn(504, "response-timeout");
    }

    @Test
    void responseTimeoutStartsAtTheEndOfTheRequest() {
        start("pools.app.timeouts.response: 200ms");
        Wire client = send(request("POST", "/", CHUNKED) + chunk("slow"));
        Exchange exchange = server.take();
        pause(Duration.ofMillis(600));
        assertThat(client.hasInput()).isFalse();

        client.send(LAST_CHUNK);
        exchange.request().assertBody("slow");
        client.response().assertOwn(504, "response-timeout");
    }

    @Test
    void responseThatStallsIsCut() {
        start("pools.app.timeouts.stall: 200ms");
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        client.response().assertCut();
        exchange.wire().assertEnds();
    }

    @Test
    void serverThatStopsReadingAnUploadGives504() {
        start("pools.app.timeouts.stall: 300ms");
        Wire client = send(request("POST", "/", CHUNKED));
        client.floodWithChunks();
        Exchange exchange = server.take();
        client.response().assertOwn(504, "response-timeout");
        exchange.request().assertCut();
    }

    @Test
    void waitingOnTheClientIsNoStallOfTheServer() {
        start("pools.app.timeouts.stall: 2s");
        String body = noise(12_000_000);
        String response = Http.ok(body);
        server.answer(exchange -> exchange.finish(response));
        Wire client = connectWithSmallWindow().send(get("/"));
        Head head = client.head();
        pause(Duration.ofMillis(2500));
        client.body(head).assertOk(body);
    }

    private void assertCutShows(String request, String part, Consumer<Wire> ending) {
        Wire client = send(request);
        Exchange exchange = server.take().send(part);
        Head head = client.head();
        assertThat(head.status()).isEqualTo(200);
        ending.accept(exchange.wire());
        client.body(head).assertCut();
    }

    /** The kernel ignores connections to a listener whose backlog is full. */
    private static void fill(ServerSocket listener, List<Socket> backlog) throws IOException {
        try {
            while (backlog.size() < 200) {
                backlog.add(new Socket());
                backlog.getLast().connect(listener.getLocalSocketAddress(), 300);
            }
        } catch (SocketTimeoutException full) {
            return;
        }
        throw new AssertionError("The backlog never filled");
    }
}
