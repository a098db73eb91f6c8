package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.HOST;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.digest;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Waiting.PATIENCE;
import static headgate.contract.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Message;
import headgate.contract.harness.TlsContract;
import headgate.core.http.WireLimits;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class Http2Test extends TlsContract {
    @Test
    void requestBecomesPlainHttp11() {
        startWithTls();
        var stream = connectWithHttp2().get("/a%2Fb|c?", "cookie: a=1", "x-kept: yes", "cookie: b=2");
        Head seen = server.take()
                .finish(Http.status(200, "Connection: keep-alive", "X-Mixed-Case: Yes", CHUNKED) + chunk("body")
                        + "0\r\nX-Checksum: 1\r\n\r\n")
                .head();
        assertThat(seen.startLine()).isEqualTo("GET /a%2Fb|c? HTTP/1.1");
        assertThat(seen.values("Host")).containsExactly(HOST);
        assertThat(seen.values("Cookie")).containsExactly("a=1; b=2");
        assertThat(seen.value("X-Forwarded-Proto")).isEqualTo("https");
        assertThat(seen.names())
                .filteredOn(name -> !name.startsWith("x-forwarded-"))
                .containsExactlyInAnyOrder("host", "cookie", "x-kept", "x-request-id");

        Message response = stream.response();
        response.assertOk("body");
        assertThat(response.head().fields()).contains("x-mixed-case: Yes");
        assertThat(response.head().names()).isSubsetOf("x-mixed-case", "date", "x-request-id");
        assertThat(response.trailers()).containsExactly("x-checksum: 1");
    }

    @Test
    void realClientMovesLargeBodiesOnStreamsAtOnce() throws Exception {
        startWithTls();
        server.answer(exchange -> exchange.ok(exchange.request().body()));
        URI uri = URI.create("https://127.0.0.1:" + proxyPort + "/");
        try (HttpClient client =
                HttpClient.newBuilder().sslContext(AUTHORITY.trusting()).build()) {
            var get = HttpRequest.newBuilder(uri).timeout(PATIENCE).build();
            assertThat(client.send(get, BodyHandlers.discarding()).version()).isEqualTo(HttpClient.Version.HTTP_2);
            var echoes = Stream.of(0, 1, 65_536, 700_000, 1_500_000)
                    .map(Http::noise)
                    .map(body -> client.sendAsync(
                                    HttpRequest.newBuilder(uri)
                                            .timeout(PATIENCE)
                                            .POST(BodyPublishers.ofString(body, ISO_8859_1))
                                            .build(),
                                    BodyHandlers.ofString(ISO_8859_1))
                            .thenAccept(echo -> assertThat(digest(echo.body())).isEqualTo(digest(body))))
                    .toList();
            try {
                echoes.forEach(echo -> assertThat(echo).succeedsWithin(PATIENCE));
            } finally {
                client.shutdownNow();
            }
        }
    }

    @Test
    void bodyOfUnknownLengthStreamsWithItsTrailers() {
        startWithTls();
        var stream = connectWithHttp2().begin("POST", "/").send("early");
        Exchange exchange = server.take();
        assertThat(exchange.wire().chunks(5)).isEqualTo("early");
        stream.send("late").endWithTrailers("x-checksum: 2");
        Message rest = exchange.ok("stored").request();
        rest.assertBody("late");
        assertThat(rest.trailers()).containsExactly("x-checksum: 2");
        stream.response().assertOk("stored");
    }

    /** RFC 9113 5.1 allows no frame on a closed stream. */
    @Test
    void streamThatEndsWithTrailersIsNotReset() {
        start();
        Http2Client client = new Http2Client(connect());
        var stream = client.get("/");
        server.take().finish(Http.status(200, CHUNKED) + Http.chunk("body") + "0\r\nX-Checksum: 2\r\n\r\n");
        assertThat(stream.response().trailers()).containsExactly("x-checksum: 2");
        awaitNoCalls();
        client.sync();
        assertThat(stream.wasReset()).isFalse();
    }

    @Test
    void clientIsToldToContinue() {
        startWithTls();
        var stream = connectWithHttp2().begin("PUT", "/", "expect: 100-continue", "content-length: 4");
        assertThat(stream.awaitInterim()).containsExactly(100);
        stream.end("body");
        server.take().ok("stored").request().assertBody("body");
        stream.response().assertOk("stored");
    }

    @Test
    void responsesWithoutABodyEndTheirStreams() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var toHead = client.begin("HEAD", "/").end("");
        server.take().finish(Http.status(200, Http.length(99)));
        toHead.response().assertOk("");
        assertThat(toHead.response().head().value("content-length")).isEqualTo("99");

        var toGet = client.get("/");
        server.take().finish(Http.status(204));
        assertThat(toGet.response().status()).isEqualTo(204);
        toGet.response().assertBody("");
    }

    @TestFactory
    Stream<DynamicTest> bodyThatBeliesItsLengthNeverArrivesWhole() {
        startWithTls();
        server.answer(exchange -> exchange.ok(exchange.request().whole() ? "whole" : "cut"));
        return each(
                length -> {
                    var stream = connectWithHttp2().begin("POST", "/", "content-length: " + length);
                    assertThat(stream.end("12345").response().status()).isIn(0, 400);
                },
                "4",
                "6",
                "100000");
    }

    @TestFactory
    Stream<DynamicTest> whatWouldSplitAnHttp11HeadIsRefused() {
        startWithTls();
        server.answerWith("wrongly forwarded");
        return each(
                part -> {
                    Http2Client client = connectWithHttp2();
                    var stream = part.startsWith("/") ? client.get(part) : client.get("/", part);
                    assertThat(stream.response().status()).isIn(0, 400);
                },
                "/a HTTP/1.1\r\nX-Added: 1",
                "/two words",
                "x-value: a\r\nX-Added: 1",
                "x-value: a\nb",
                "x name: 1",
                "host: other.test");
    }

    @Test
    void resetLeavesTheQueueAndSparesOtherStreams() {
        startWithTls(ONE_PERMIT);
        Http2Client client = connectWithHttp2();
        var first = client.get("/first");
        Exchange holder = server.take();
        var gone = client.get("/gone");
        awaitQueued(1);
        gone.reset();
        awaitQueued(0);

        var last = client.get("/last");
        holder.ok("first");
        server.take("/last").ok("last");
        first.response().assertOk("first");
        last.response().assertOk("last");
    }

    @Test
    void resetStreamHoldsItsPermitWhileTheServerWorks() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var stream = client.get("/");
        Exchange work = server.take();
        stream.reset();
        client.sync();
        assertThat(limit().inFlight()).isEqualTo(1);
        work.ok("too late");
    }

    @Test
    void resetWithinABodyCutsTheServerOff() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var upload = client.begin("POST", "/").send("part");
        Exchange uploading = server.take();
        upload.reset();
        uploading.request().assertCut();

        var download = client.get("/");
        Exchange downloading = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        download.awaitBody(4);
        download.reset();
        downloading.wire().assertEnds();
    }

    @Test
    void closedConnectionCancelsEveryStream() {
        startWithTls(ONE_PERMIT, "pools.app.on-client-disconnect: cancel");
        Http2Client client = connectWithHttp2();
        Stream.generate(() -> client.get("/")).limit(5).forEach(_ -> {});
        Exchange work = server.take();
        awaitQueued(4);
        client.wire().reset();
        work.wire().assertEnds();
    }

    @Test
    void cutResponseResetsItsStreamAlone() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var cut = client.get("/");
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        cut.awaitBody(4);
        exchange.wire().close();
        cut.response().assertCut();

        var next = client.get("/");
        server.take().finish(Http.status(200, CHUNKED) + LAST_CHUNK);
        next.response().assertOk("");
    }

    @Test
    void refusedUploadGetsItsAnswerAndSparesTheConnection() {
        startWithTls("clients.max-body: 1KiB", "clients.max-head: 4KiB");
        server.answerWith("served");
        Http2Client client = connectWithHttp2();
        Message refusal = client.begin("POST", "/", "content-length: 9000").response();
        refusal.assertOwn(413, "body-too-large");
        assertThat(refusal.head().names()).doesNotContain("connection");
        client.get("/").response().assertOk("served");

        assertThat(client.get("/", "x-large: " + "x".repeat(5000)).response().status())
                .isIn(0, 431);
    }

    @Test
    void smallResponseFreesItsPermitThoughTheWindowIsShut() {
        startWithTls(ONE_PERMIT);
        String body = noise(WireLimits.READ_AHEAD);
        server.answerWith(body);
        Http2Client client = connectWithHttp2();
        client.setWindow(0);
        var stream = client.get("/");
        eventually(() -> assertThat(server.requests()).isEqualTo(1));
        awaitInFlight(0);

        client.widenConnectionWindow(body.length());
        client.setWindow(body.length() + 1);
        stream.response().assertOk(body);
    }

    @Test
    void streamsThatStallAreCutOff() {
        startWithTls("clients.stall-timeout: 300ms");
        Http2Client client = connectWithHttp2();
        client.begin("POST", "/", "content-length: 5").response().assertOwn(408, "client-timeout");

        var unread = client.get("/");
        Exchange exchange = server.take().send(Http.status(200, CHUNKED));
        exchange.wire().floodWithChunks();
        unread.response().assertCut();
        exchange.wire().assertEnds();
    }

    @Test
    void streamPastTheMostIsRefused() {
        startWithTls(ONE_PERMIT, "pools.app.on-client-disconnect: cancel");
        Http2Client client = connectWithHttp2();
        assertThat(client.setting(Http2Client.MAX_CONCURRENT_STREAMS)).isEqualTo(WireLimits.MAX_STREAMS);
        List<Http2Client.Stream> allowed = Stream.generate(() -> client.get("/"))
                .limit(WireLimits.MAX_STREAMS)
                .toList();
        awaitQueued(allowed.size() - 1);

        client.get("/").response().assertCut();
        assertThat(status().calls()).isLessThanOrEqualTo(allowed.size());
        client.wire().reset();
    }

    @Test
    void clientThatResetsStreamAfterStreamIsCutOff() {
        startWithTls(ONE_PERMIT, "pools.app.on-client-disconnect: cancel");
        Http2Client client = connectWithHttp2();
        for (int n = 0; n < 2 * WireLimits.MAX_RESETS; n++) {
            client.get("/").reset();
        }
        client.wire().rest();

        server.answerWith("served");
        connectWithHttp2().get("/").response().assertOk("served");
    }

    @Test
    void idleConnectionIsClosedButABusyOneIsNot() {
        startWithTls("clients.idle-timeout: 2s");
        var busy = connectWithHttp2().get("/");
        Exchange slow = server.take();
        Http2Client idle = connectWithHttp2();
        server.answerWith("quick");
        idle.get("/").response().assertOk("quick");
        idle.wire().rest();
        slow.ok("slow");
        busy.response().assertOk("slow");
    }

    @Test
    void connectionThatOpensNoStreamIsClosed() {
        startWithTls("clients.head-timeout: 2s", "clients.idle-timeout: 2s");
        connectWithHttp2().wire().rest();
        assertThat(server.requests()).isZero();
    }

    @Test
    void drainSaysGoAwayAndFinishesOpenStreams() {
        startWithTls("drain.timeout: 5m");
        Http2Client client = connectWithHttp2();
        var stream = client.get("/");
        Exchange exchange = server.take();

        var drained = beginDrain();
        assertThat(client.awaitGoAway()).isTrue();
        exchange.ok("finished");
        stream.response().assertOk("finished");
        assertThat(drained).succeedsWithin(PATIENCE);
    }
}
