package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.ok;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.Wire;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class BodyTest extends Contract {
    /** Around the sizes of buffers and of the largest body that is read ahead. */
    private static final String[] SIZES = {"1", "8192", "16384", "16385", "65535", "65536", "65537", "3000001"};

    @TestFactory
    Stream<DynamicTest> bodyWithALengthPassesBothWays() {
        start();
        return each(
                size -> {
                    String body = noise(Integer.parseInt(size));
                    Message upload = forwarded(post("/", body));
                    upload.assertBody(body);
                    assertThat(upload.head().value("Content-Length")).isEqualTo(size);
                    Message download = relayed(ok(body));
                    download.assertOk(body);
                    assertThat(download.head().value("Content-Length")).isEqualTo(size);
                },
                SIZES);
    }

    @TestFactory
    Stream<DynamicTest> chunkedBodyPassesBothWays() {
        start();
        return each(
                size -> {
                    String body = noise(Integer.parseInt(size));
                    forwarded(request("PUT", "/", CHUNKED) + chunk(body) + LAST_CHUNK)
                            .assertBody(body);
                    relayed(Http.status(200, CHUNKED) + chunk(body) + LAST_CHUNK)
                            .assertOk(body);
                },
                SIZES);
    }

    @TestFactory
    Stream<DynamicTest> everySpellingOfChunksIsRead() {
        start();
        String fields = "transfer-encoding: Chunked";
        return each(
                chunks -> {
                    forwarded(request("POST", "/", fields) + chunks).assertBody("0123456789");
                    relayed(Http.status(200, fields) + chunks).assertOk("0123456789");
                },
                "000a\r\n0123456789\r\n000\r\n\r\n",
                "A;name=\"quoted; value\"\r\n0123456789\r\n0;last\r\n\r\n",
                "0123456789".replaceAll("[0-9]", "1\r\n$0\r\n") + LAST_CHUNK);
    }

    @TestFactory
    Stream<DynamicTest> bodyOfAnyMethodStreams() {
        start();
        return each(
                method -> {
                    Wire client = send(request(method, "/", CHUNKED) + chunk("early"));
                    Exchange exchange = server.take();
                    assertThat(exchange.wire().chunks(5)).isEqualTo("early");
                    client.send(chunk("late") + LAST_CHUNK);
                    exchange.ok("done").request().assertBody("late");
                    client.response().assertOk("done");
                },
                "GET",
                "DELETE",
                "OPTIONS",
                "PATCH");
    }

    @Test
    void emptyBodiesKeepTheirFraming() {
        start();
        assertThat(forwarded(post("/", "")).head().value("Content-Length")).isEqualTo("0");
        assertThat(forwarded(request("POST", "/")).head().names()).doesNotContain("transfer-encoding");
        forwarded(request("POST", "/", CHUNKED) + LAST_CHUNK).assertBody("");
        relayed(Http.status(200, CHUNKED) + LAST_CHUNK).assertOk("");
    }

    @Test
    void messagesMayArriveAByteAtATime() {
        start();
        Wire client = connect();
        post("/drip", "abc").chars().forEach(each -> client.send(Character.toString(each)));
        Exchange exchange = server.take("/drip");
        exchange.request().assertBody("abc");
        (Http.status(200, CHUNKED) + chunk("xyz") + LAST_CHUNK)
                .chars()
                .forEach(each -> exchange.send(Character.toString(each)));
        client.response().assertOk("xyz");
    }

    @Test
    void trailersPassBothWaysWithoutThoseThatFrameOrRoute() {
        start();
        String body = chunk("data") + "0\r\nX-Checksum: 9f\r\nHost: other.test\r\n\r\n";
        Message upload = forwarded(request("POST", "/", CHUNKED, "Trailer: X-Checksum") + body);
        Message download = relayed(Http.status(200, CHUNKED, "Trailer: X-Checksum") + body);

        assertThat(upload.trailers()).containsExactly("X-Checksum: 9f");
        assertThat(download.trailers()).containsExactly("X-Checksum: 9f");
    }

    @TestFactory
    Stream<DynamicTest> responseWithoutABodyLeavesBothConnectionsInStep() {
        start();
        Wire client = connect();
        return each(
                methodAndResponse -> {
                    String[] parts = methodAndResponse.split(" ", 2);
                    client.send(request(parts[0], "/"));
                    server.take().finish(parts[1]);
                    assertThat(parts[1]).startsWith("HTTP/1.1 " + client.head().status());

                    client.send(get("/"));
                    server.take().ok("next");
                    client.response().assertOk("next");
                },
                "HEAD " + Http.status(200, length(5_000_000_000L)),
                "HEAD " + Http.status(200, CHUNKED),
                "HEAD " + Http.status(404),
                "GET " + Http.status(304, CHUNKED),
                "GET " + Http.status(304, length(77)),
                "DELETE " + Http.status(204, length(0)),
                "GET " + Http.status(205, length(0)));
    }

    @TestFactory
    Stream<DynamicTest> anyFinalStatusIsRelayed() {
        start();
        return each(
                line -> {
                    Message seen = relayed(head(line, length(4)) + "text");
                    assertThat(line).contains(" " + seen.status());
                    seen.assertBody("text");
                    assertThat(seen.head().names()).doesNotContain("proxy-status");
                },
                "HTTP/1.1 200",
                "HTTP/1.1 200 ",
                "HTTP/1.0 206 Partial Content",
                "HTTP/1.1 299 Unheard Of",
                "HTTP/1.1 401 Nicht befügt",
                "HTTP/1.1 407 Proxy Authentication Required",
                "HTTP/1.1 502 Bad Gateway",
                "HTTP/1.1 599 Last");
    }

    @TestFactory
    Stream<DynamicTest> interimResponsesAreNotTheFinalOne() {
        start();
        return each(
                interim -> relayed(interim + ok("final")).assertOk("final"),
                Http.status(100),
                Http.status(102).repeat(3),
                Http.status(103, "Link: </a.js>; rel=preload") + Http.status(100),
                Http.status(199, length(5)));
    }

    @Test
    void slowClientGetsLongChunksWhole() {
        start();
        String body = noise(1_500_000);
        server.answer(exchange -> exchange.finish(Http.status(200, CHUNKED) + chunk(body) + chunk(body) + LAST_CHUNK));

        connectWithSmallWindow().fetch(get("/")).assertOk(body + body);
    }

    @Test
    void continueIsSentOnlyOnceAdmitted() {
        start(ONE_PERMIT);
        Wire first = send(get("/first"));
        Exchange holder = server.take();
        Wire client = enqueue(request("PUT", "/", "Expect: 100-Continue", length(4)));
        assertThat(client.hasInput()).isFalse();

        holder.ok("first");
        first.response().assertOk("first");
        assertThat(client.head().status()).isEqualTo(100);
        client.send("body");
        Exchange upload = server.take();
        assertThat(upload.head().values("Expect")).containsExactly("100-Continue");
        upload.send(Http.status(100)).ok("stored").request().assertBody("body");
        client.response().assertOk("stored");
    }

    @Test
    void refusedClientIsNotToldToContinue() {
        start("clients.max-body: 1KiB");
        Wire client = send(request("PUT", "/", "Expect: 100-continue", length(1025)));
        client.response().assertOwn(413, "body-too-large");
        client.assertEnds();
    }

    @Test
    void clientNeedNotWaitForContinue() {
        start();
        Wire client = send(request("PUT", "/", "Expect: 100-continue", length(5)) + "eager");
        server.take().ok("stored").request().assertBody("eager");
        Head first = client.head();
        (first.status() == 100 ? client.response() : client.body(first)).assertOk("stored");
    }

    @Test
    void oldClientGetsNoContinue() {
        start();
        forwarded(head("PUT / HTTP/1.0", "Expect: 100-continue", length(3)) + "old")
                .assertBody("old");
    }
}
