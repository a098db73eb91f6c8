package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Message;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** {@code buffer} and {@code compress}. */
class BufferTest extends TlsContract {
    private static final String BUFFER = "pools.app.buffer: {request: 8MiB, response: 8MiB}";
    private static final String COMPRESS = "compress: true";
    private static final String GZIP = "Accept-Encoding: gzip";
    private static final String TEXT = "Content-Type: text/plain";
    private static final String LARGE = noise(6_000_000);
    private static final String MEDIUM = noise(500_000);

    @Test
    void aSlowUploadHoldsNoPermitAndArrivesWithItsLength() {
        start(BUFFER, ONE_PERMIT);
        Wire slow = send(request("POST", "/upload", CHUNKED) + chunk(MEDIUM));
        awaitSpill();
        forwarded(get("/"));

        slow.send(chunk("end") + "0\r\nX-Checksum: 1\r\n\r\n");
        Message seen = server.take("/upload").ok("stored").request();
        seen.assertBody(MEDIUM + "end");
        assertThat(seen.head().value("Content-Length")).isEqualTo("500003");
        assertThat(seen.head().names()).doesNotContain("transfer-encoding");
        slow.response().assertOk("stored");

        slow.send(request("POST", "/empty", CHUNKED) + LAST_CHUNK);
        assertThat(server.take("/empty").ok("").head().value("Content-Length")).isEqualTo("0");
        slow.response().assertOk("");
    }

    @Test
    void theGatewayItselfInvitesTheBody() {
        start(BUFFER);
        Wire client = send(request("PUT", "/", length(4), "Expect: 100-continue"));
        assertThat(client.head().status()).isEqualTo(100);
        assertThat(server.requests()).isZero();

        client.send("body");
        Message seen = server.take().ok("stored").request();
        seen.assertBody("body");
        assertThat(seen.head().names()).doesNotContain("expect");
        assertThat(client.head().status()).isEqualTo(200);
    }

    @Test
    void aSlowDownloadGivesItsPermitBack() {
        start(BUFFER, ONE_PERMIT);
        Wire slow = connectWithSmallWindow().send(get("/large"));
        server.take().finish(Http.status(200, CHUNKED) + chunk(LARGE) + "0\r\nX-Checksum: 1\r\n\r\n");
        forwarded(get("/"));
        assertThat(status().spilledBytes()).isPositive();

        Message response = slow.response();
        response.assertOk(LARGE);
        assertThat(response.trailers()).containsExactly("X-Checksum: 1");
    }

    @TestFactory
    Stream<DynamicTest> whatDoesNotFitStreamsWhole() {
        start();
        return each(
                bound -> {
                    reload(BUFFER, bound);
                    Wire client = connect().sendInBackground(request("POST", "/", CHUNKED) + chunk(MEDIUM));
                    Exchange exchange = server.take();
                    assertThat(exchange.wire().chunks(MEDIUM.length())).isEqualTo(MEDIUM);
                    client.send(LAST_CHUNK);
                    Waiting.spawn(() -> exchange.ok(MEDIUM));
                    client.response().assertOk(MEDIUM);
                    forwarded(post("/", MEDIUM)).assertBody(MEDIUM);
                },
                "pools.app.buffer: {request: 200KiB, response: 100KiB}",
                "spill.max: 100KiB",
                "spill.folder: missing");
    }

    @Test
    void aBodyThatIsCutMalformedOrTooLargeReachesNoServer() {
        start(BUFFER, "clients.max-body: 600kB");
        String begun = request("POST", "/", CHUNKED) + chunk(MEDIUM);
        Wire leaving = send(begun);
        awaitSpill();
        leaving.close();
        send(begun + "zz\r\n").response().assertOwn(400, "bad-request");
        connect().sendInBackground(begun + chunk(MEDIUM)).response().assertOwn(413, "body-too-large");
        reload(BUFFER, "clients.stall-timeout: 100ms");
        send(request("POST", "/", CHUNKED) + chunk("slow")).response().assertOwn(408, "client-timeout");

        assertThat(server.requests()).isZero();
    }

    @Test
    void aBufferedRequestWaitsItsTurnOrLeaves() {
        start(BUFFER, ONE_PERMIT);
        Wire first = send(get("/"));
        Exchange busy = server.take();
        Wire waiting = enqueue(post("/waiting", MEDIUM));
        enqueue(post("/leaving", MEDIUM)).close();
        awaitQueued(1);

        busy.ok("done");
        first.response().assertOk("done");
        server.take("/waiting").ok("stored").request().assertBody(MEDIUM);
        waiting.response().assertOk("stored");
    }

    @Test
    void eitherSideMayLeaveADownload() {
        start(BUFFER);
        Wire client = connectWithSmallWindow().send(get("/"));
        server.take().ok(LARGE);
        awaitSpill();
        client.reset();
        awaitNoCalls();

        Wire patient = connectWithSmallWindow().send(get("/"));
        server.take().send(Http.status(200, CHUNKED) + chunk(LARGE)).wire().close();
        patient.response().assertCut();
    }

    @Test
    void http2BodiesAreBufferedAndCompressedToo() {
        startWithTls(BUFFER, COMPRESS);
        var stream = connectWithHttp2().begin("POST", "/", "accept-encoding: gzip");
        String body = noise(10_000);
        stream.send(body).end(body);
        Message seen = server.take()
                .finish(Http.status(200, TEXT, length(body.length())) + body)
                .request();

        seen.assertBody(body + body);
        assertThat(seen.head().value("Content-Length")).isEqualTo("20000");
        assertThat(unzipped(stream.response())).isEqualTo(body);
    }

    @TestFactory
    Stream<DynamicTest> textIsCompressedAndTheConnectionGoesOn() {
        start();
        String text = "All work and no play. ".repeat(20_000) + MEDIUM;
        server.answer(exchange -> exchange.finish(Http.status(200, TEXT, length(text.length())) + text));
        Wire client = connect();
        return each(
                setting -> {
                    reload(COMPRESS, setting);
                    Message response = client.fetch(get("/", GZIP));
                    assertThat(response.body().length()).isLessThan(MEDIUM.length() + 20_000);
                    assertThat(Http.digest(unzipped(response))).isEqualTo(Http.digest(text));
                    client.fetch(get("/")).assertOk(text);
                },
                COMPRESS,
                BUFFER);
    }

    @Test
    void aCompressedPieceIsNotHeldBackAndACutShows() throws IOException {
        start(COMPRESS, BUFFER);
        Wire client = send(get("/", GZIP));
        Exchange exchange = server.take().send(Http.status(200, TEXT, CHUNKED) + chunk("first"));
        Head head = client.head();
        InputStream arriving = new GZIPInputStream(new InputStream() {
            private InputStream piece = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                if (piece.available() == 0) {
                    piece = bytesOf(client.chunks(1));
                }
                return piece.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                into[offset] = (byte) read();
                return 1;
            }
        });
        assertThat(arriving.readNBytes(5)).asString(ISO_8859_1).isEqualTo("first");

        exchange.wire().close();
        client.body(head).assertCut();
    }

    private void awaitSpill() {
        eventually(() -> assertThat(status().spilledBytes()).isPositive());
    }

    private static InputStream bytesOf(String text) {
        return new ByteArrayInputStream(text.getBytes(ISO_8859_1));
    }

    private static String unzipped(Message response) {
        assertThat(response.whole()).isTrue();
        assertThat(response.head().value("Content-Encoding")).isEqualTo("gzip");
        try (InputStream in = new GZIPInputStream(bytesOf(response.body()))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
