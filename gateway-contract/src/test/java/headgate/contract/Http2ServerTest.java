package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Authority;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Http2Contract;
import headgate.contract.harness.Http2Server;
import headgate.contract.harness.Message;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import headgate.core.observe.GatewayStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hc.core5.http2.H2Error;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A pool with {@code protocol: http2}, whose server is scripted frame by frame. */
class Http2ServerTest extends Http2Contract {
    private Http2Server peer;

    @BeforeEach
    void openPeer() {
        peer = closedAfterwards(new Http2Server(2));
    }

    private void startHttp2(String... settings) {
        startBefore(List.of(peer.url()), settings);
    }

    /** One connection, and so one I/O thread of the gateway, for several calls at once. */
    private Http2Client connectByPriorKnowledge() {
        return new Http2Client(connect());
    }

    @Test
    void anHttp1ClientsMessagesAreTranslatedBothWays() {
        startHttp2();
        Wire client =
                send(request("POST", "/a%20b?c=|", CHUNKED, "X-Mixed-Case: Kept", "TE: trailers", "Connection: TE")
                        + chunk("order") + "0\r\nX-Sum: 5\r\n\r\n");
        Http2Server.Stream stream = peer.take();
        assertThat(stream.head)
                .contains(":method: POST", ":scheme: http", ":authority: shop.test", ":path: /a%20b?c=|")
                .contains("x-mixed-case: Kept", "te: trailers")
                .noneMatch(line -> line.matches("(host|connection|transfer-encoding):.*"));
        stream.request().assertBody("order");
        assertThat(stream.request().trailers()).containsExactly("x-sum: 5");

        stream.fields(":status: 103", "link: </a.css>").fields(":status: 201", "x-one: 1");
        stream.data("made").lastFields("x-two: 2");
        Message response = client.response();
        assertThat(response.status()).isEqualTo(201);
        assertThat(response.head().value("x-one")).isEqualTo("1");
        response.assertBody("made");
        assertThat(response.trailers()).containsExactly("x-two: 2");

        client.send(get("/empty"));
        Http2Server.Stream second = peer.take();
        second.lastFields(":status: 200");
        client.response().assertOk("");
        assertThat(second.sharesConnectionWith(stream)).isTrue();
    }

    @Test
    void aPlainListenerTakesHttp2ForAnHttp1Server() {
        start();
        server.answerWith("old");
        connectByPriorKnowledge().get("/").response().assertOk("old");
        fetch(get("/")).assertOk("old");
    }

    @Test
    void callsPastTheServersBoundOnStreamsGetAnotherConnection() {
        startHttp2();
        Http2Client client = connectByPriorKnowledge();
        var calls = Stream.generate(() -> client.get("/")).limit(5).toList();
        var streams = Stream.generate(peer::take).limit(5).toList();
        assertThat(peer.connections()).isEqualTo(3);
        assertThat(streams)
                .allMatch(stream ->
                        streams.stream().filter(stream::sharesConnectionWith).count() <= 2);
        streams.forEach(stream -> stream.ok("done"));
        calls.forEach(call -> call.response().assertOk("done"));
    }

    @Test
    void aPostAboveTheGoAwayIsSentAgainAndTheOneBelowFinishes() {
        startHttp2("pools.app.retry.attempts: 1");
        Http2Client client = connectByPriorKnowledge();
        var first = client.get("/first");
        Http2Server.Stream kept = peer.take();
        var second = client.begin("POST", "/second").send("one ");
        Http2Server.Stream dropped = peer.take();
        eventually(() -> assertThat(dropped.bodySoFar()).isEqualTo("one "));
        kept.goAway(kept.id);

        Http2Server.Stream again = peer.take();
        assertThat(again.sharesConnectionWith(kept)).isFalse();
        second.end("two");
        again.request().assertBody("one two");
        again.ok("second");
        kept.ok("first");
        first.response().assertOk("first");
        second.response().assertOk("second");
    }

    @Test
    void aRefusedPostIsSentAgainWhateverItsSizeAndFraming() {
        startHttp2("pools.app.retry.attempts: 1");
        for (String body : List.of("small", noise(500_000))) {
            for (String request : List.of(post("/", body), request("POST", "/", CHUNKED) + chunk(body) + LAST_CHUNK)) {
                Wire client = connect().sendInBackground(request);
                peer.take().reset(H2Error.REFUSED_STREAM);
                Http2Server.Stream whole = peer.take();
                whole.request().assertBody(body);
                whole.reset(H2Error.REFUSED_STREAM);
                Http2Server.Stream last = peer.take();
                last.request().assertBody(body);
                last.ok("taken");
                client.response().assertOk("taken");
            }
        }
    }

    @Test
    void aPostThatMayHaveBeenProcessedIsNotSentAgain() {
        startHttp2();
        Wire client = send(post("/", "order"));
        peer.take().reset(H2Error.INTERNAL_ERROR);
        client.response().assertOwn(502, "server-closed");

        client = send(get("/"));
        peer.take().fields(":status: 200").data("half").reset(H2Error.INTERNAL_ERROR);
        Wire cut = client;
        Wire.untilCut(
                () -> assertThat(cut.response()).matches(response -> !response.whole() || response.status() == 502));
    }

    @Test
    void aDeadConnectionCountsOnceTowardsEjection() {
        Http2Server other = closedAfterwards(new Http2Server(2));
        startBefore(
                List.of(peer.url(), other.url()),
                "pools.app.balance: round-robin",
                "pools.app.eject.after-failures: 2");
        Http2Client client = connectByPriorKnowledge();
        var calls = Stream.generate(() -> client.begin("POST", "/").end("order"))
                .limit(4)
                .toList();
        peer.take();
        peer.take().closeConnection();
        other.take().ok("");
        other.take().ok("");
        assertThat(calls.stream().map(call -> call.response().status())).containsExactlyInAnyOrder(200, 200, 502, 502);
        assertThat(pool().servers()).noneMatch(GatewayStatus.Server::ejected);
    }

    @Test
    void aClientThatLeavesWithinEitherBodyResetsTheStream() {
        startHttp2();
        Wire client = send(request("POST", "/", CHUNKED) + chunk("half"));
        Http2Server.Stream stream = peer.take();
        client.reset();
        stream.request().assertCut();

        client = send(get("/"));
        stream = peer.take().fields(":status: 200").data("half");
        client.head();
        client.reset();
        assertThat(stream.awaitReset()).isEqualTo(H2Error.CANCEL);
    }

    @Test
    void aResponseTimeoutResetsTheStreamAndKeepsTheConnection() {
        startHttp2();
        Wire client = send(get("/"));
        Http2Server.Stream first = peer.take();
        first.ok("warm");
        client.response().assertOk("warm");
        reload(
                "pools.app.protocol: http2",
                "pools.app.servers: [" + peer.url() + "]",
                "pools.app.timeouts.response: 200ms");
        client.fetch(get("/")).assertOwn(504, "response-timeout");
        Http2Server.Stream late = peer.take();
        assertThat(late.awaitReset()).isEqualTo(H2Error.CANCEL);
        assertThat(late.sharesConnectionWith(first)).isTrue();
    }

    @Test
    void healthPathIsAskedOverHttp2() {
        startHttp2("pools.app.health: {path: /alive, host: checks.test, every: 50ms}");
        for (int status : List.of(503, 200)) {
            eventually(() -> {
                Http2Server.Stream check = peer.take();
                assertThat(check.head).contains(":path: /alive", ":authority: checks.test");
                check.fields(":status: 103").lastFields(":status: " + status);
                assertThat(pool().servers().getFirst().healthy()).isEqualTo(status == 200);
            });
        }
    }

    @Test
    void aWebSocketGetsAClearError() {
        startHttp2();
        fetch(get("/", "Connection: Upgrade", "Upgrade: websocket")).assertOwn(501, "websocket-unsupported");
    }

    @Test
    void aServerThatSpeaksOnlyHttp1IsNamedAsSuch() throws IOException {
        ServerSocket plain = closedAfterwards(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        Waiting.spawn(() -> {
            try (Socket socket = plain.accept()) {
                socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
                socket.getInputStream().readAllBytes();
            } catch (IOException _) {
                // The gateway may reset the connection.
            }
        });
        startBefore(List.of("127.0.0.1:" + plain.getLocalPort()));
        fetch(get("/")).assertOwn(502, "wrong-protocol");

        Authority authority = new Authority("Own CA");
        replace(folder.resolve("ca.pem"), authority.pem());
        server = newTlsServer(authority.server(authority.issue("server"), false));
        reload("pools.app.protocol: http2", "pools.app.tls.ca: ca.pem");
        fetch(get("/")).assertOwn(502, "wrong-protocol");
    }
}
