package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.head;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.ok;
import static headgate.contract.harness.Http.request;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Wire;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A message that could be read in two ways never reaches the other side whole (RFC 9112, sections 6 and 11). */
class FramingTest extends Contract {
    private static final String NEXT_REQUEST = get("/next");

    @TestFactory
    Stream<DynamicTest> requestWithUnclearLengthIsRefusedWithAllThatFollows() {
        start();
        server.answerWith("wrongly forwarded");
        return each(
                fields -> assertRefused(request("POST", "/", fields) + LAST_CHUNK + NEXT_REQUEST),
                "Content-Length: -5",
                "Content-Length: +5",
                "Content-Length: 0x5",
                "Content-Length: 5 5",
                "Content-Length: 5, 6",
                "Content-Length: 5.0",
                "Content-Length:",
                "Content-Length: 18446744073709551621",
                "Content-Length: 5\r\ncontent-length: 0",
                "Content-Length: 5\r\nContent-Length: 5",
                "Transfer-Encoding: gzip",
                "Transfer-Encoding: identity",
                "Transfer-Encoding: xchunked",
                "Transfer-Encoding: chunked, gzip",
                "Transfer-Encoding: chunked, chunked",
                "Transfer-Encoding: chunked\r\nTransfer-Encoding: identity",
                "Transfer-Encoding\t: chunked");
    }

    @TestFactory
    Stream<DynamicTest> malformedHeadIsRefused() {
        start();
        server.answerWith("wrongly forwarded");
        return each(
                this::assertRefused,
                head("GET / HTTP/1.1"),
                get("/", "Host: other.test"),
                head("GET / HTTP/1.1", "Host: a.test/path"),
                head("GET / HTTP/1.1", "Host: a.test b.test"),
                head("GET / HTTP/1.1", "Host: user@a.test"),
                get("/", "Two Words: x"),
                get("/", ": nameless"),
                get("/", "X-Nul: a\0b"),
                get("/", "X-Return: a\rb"),
                get("/", "X-é: name"),
                head("G(T / HTTP/1.1", "Host: a.test"),
                head("GET / HTTP/0.9", "Host: a.test"),
                head("GET / HTTP/2.0", "Host: a.test"),
                head("POST / HTTP/1.0", CHUNKED) + LAST_CHUNK);
    }

    @TestFactory
    Stream<DynamicTest> badChunkFromTheClientCutsTheRequest() {
        start();
        return each(
                rest -> {
                    Wire client = send(request("POST", "/", CHUNKED) + chunk("start"));
                    Exchange exchange = server.take();
                    client.send(rest + LAST_CHUNK);
                    exchange.request().assertCut();
                    assertThat(client.response().status()).isEqualTo(400);
                    client.assertEnds();
                },
                "-1\r\nx\r\n",
                "\r\n",
                "0x1\r\nx\r\n",
                "10000000000000001\r\nx\r\n",
                "2\r\ntoo long\r\n",
                "1\nx\r\n",
                "1;ext\nx\r\nx\r\n");
    }

    @TestFactory
    Stream<DynamicTest> malformedResponseBecomes502() {
        start();
        return each(
                response -> {
                    Wire client = send(get("/"));
                    Exchange exchange = server.take().send(response);
                    client.response().assertOwn(502, "bad-response");
                    exchange.wire().assertEnds();
                },
                "SSH-2.0-OpenSSH_9.2\r\n\r\n",
                head("HTTP/1.1 20 Short", length(0)),
                head("HTTP/1.1 2000 Long", length(0)),
                head("ICY 200 OK", length(0)),
                Http.status(200, "Content-Length: -1"),
                Http.status(200, "Content-Length: two"),
                Http.status(200, "Content-Length: 1, 2") + "ab",
                Http.status(200, "Content-Length: 99999999999999999999"),
                Http.status(200, "Transfer-Encoding: chunked, chunked") + LAST_CHUNK,
                Http.status(200, "no colon here", length(0)),
                Http.status(200, "Two Words: x", length(0)),
                Http.status(200, "Content-Length of: 2") + "ab",
                Http.status(200, "X-Nul: a\0b", length(0)),
                Http.status(101, "Connection: upgrade", "Upgrade: websocket"));
    }

    @Test
    void endlessResponseHeadBecomes502() {
        start();
        Wire client = send(get("/"));
        server.take().wire().sendInBackground("HTTP/1.1 200 OK\r\nX-Endless: " + "x".repeat(2_000_000));
        client.response().assertOwn(502, "bad-response");
    }

    @TestFactory
    Stream<DynamicTest> badChunkFromTheServerCutsTheResponse() {
        start();
        return each(
                rest -> {
                    Wire client = send(get("/"));
                    Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("start"));
                    var head = client.head();
                    exchange.send(rest + LAST_CHUNK);
                    client.body(head).assertCut();
                },
                "zz\r\nx\r\n",
                "-1\r\nx\r\n",
                "2\r\ntoo long\r\n");
    }

    @Test
    void responseWithBothFramingsIsChunkedAndEndsItsConnection() {
        start();
        Wire client = send(get("/"));
        Exchange exchange = server.take().send(Http.status(200, length(3), CHUNKED) + chunk("all of it") + LAST_CHUNK);
        client.response().assertOk("all of it");
        exchange.wire().assertEnds();
    }

    @TestFactory
    Stream<DynamicTest> responseThatRepeatsItsLengthStatesItOnce() {
        start();
        return each(
                fields -> relayed(Http.status(200, fields) + "ab").assertOk("ab"),
                "Content-Length: 2, 2",
                "Content-Length: 2\r\nContent-Length: 2");
    }

    @TestFactory
    Stream<DynamicTest> blanksBeforeAResponseFieldsColonAreRemoved() {
        start();
        return each(
                blanks -> {
                    var response = relayed(
                            Http.status(200, "X-Edition" + blanks + ": spring", "Content-Length" + blanks + ": 2")
                                    + "ab");
                    response.assertOk("ab");
                    assertThat(response.head().fields()).contains("X-Edition: spring");
                },
                " ",
                "\t",
                "  \t ");
    }

    @Test
    void laterMinorVersionIsReadAsTheOneWeKnow() {
        start();
        assertThat(forwarded(head("GET / HTTP/1.2", "Host: a.test")).head().startLine())
                .isEqualTo("GET / HTTP/1.1");
        relayed(head("HTTP/1.2 200 OK", length(2)) + "ab").assertOk("ab");
    }

    @TestFactory
    Stream<DynamicTest> bytesAfterAResponseNeverAnswerTheNextRequest() {
        start();
        return each(
                response -> {
                    Wire client = send(get("/"));
                    server.take().finish(response + ok("stray"));
                    assertThat(client.response().whole()).isTrue();
                    client.send(get("/"));
                    server.take().ok("its own");
                    client.response().assertOk("its own");
                },
                ok("first"),
                Http.status(204),
                Http.status(200, CHUNKED) + LAST_CHUNK);
    }

    @Test
    void bodyOfARefusedRequestIsNotTakenForARequest() {
        start("routes: [{path: /next, pool: app}]");
        server.answerWith("wrongly forwarded");
        Wire client = send(Http.post("/unrouted", NEXT_REQUEST) + get("/unrouted", "Connection: close"));
        client.response().assertOwn(404, "no-route");
        assertThat(client.rest()).doesNotContain("wrongly forwarded");
        assertThat(server.requests()).isZero();
    }

    private void assertRefused(String request) {
        int before = server.requests();
        Wire client = send(request);
        assertThat(client.response().status()).isEqualTo(400);
        assertThat(server.requests()).isEqualTo(before);
        client.assertEnds();
    }
}
