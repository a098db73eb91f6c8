package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.chunk;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Message;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Waiting;
import headgate.core.http.WireLimits;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.junit.jupiter.api.Test;

/** What browsers and ordinary libraries do on an HTTP/2 connection costs no request. */
class Http2BrowserTest extends TlsContract {
    @Test
    void headInTwoFramesIsForwardedWhole() {
        startWithTls();
        var stream = connectWithHttp2()
                .getInTwoFrames(() -> Waiting.pause(Duration.ofMillis(100)), "authorization: Bearer late");

        assertThat(server.take().ok("served").head().value("Authorization")).isEqualTo("Bearer late");
        stream.response().assertOk("served");
    }

    @Test
    void emptyDataFramesDoNotHoldABodyUp() {
        startWithTls(ONE_PERMIT);
        Http2Client client = connectWithHttp2();
        client.get("/");
        Exchange holder = server.take();
        var order = client.begin("POST", "/").send("").send("").send("").end("tea");
        awaitQueued(1);
        client.sync();

        holder.ok("first");

        server.take().ok("served").request().assertBody("tea");
        order.response().assertOk("served");
    }

    @Test
    void manyCookieFieldsBecomeOneLine() {
        startWithTls();
        List<String> crumbs = numbered(180, "c%d=v");
        var stream = connectWithHttp2().get("/", fields("cookie", crumbs));

        assertThat(server.take().ok("served").head().values("Cookie")).containsExactly(String.join("; ", crumbs));
        stream.response().assertOk("served");
    }

    @Test
    void manyLinesOfOneNameStayApartBothWays() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        List<String> values = numbered(150, "v%d");
        List<String> cookies = numbered(250, "c%d=" + "Z".repeat(200));
        var stream = client.get("/", fields("x-many", values));

        Exchange exchange = server.take().finish(Http.status(204, fields("Set-Cookie", cookies)));
        assertThat(exchange.head().values("X-Many")).isEqualTo(values);
        assertThat(stream.response().head().values("set-cookie")).isEqualTo(cookies);
        server.answerWith("next");
        client.get("/").response().assertOk("next");
    }

    @Test
    void clientsGoAwayLetsItsRequestsFinish() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        var order = client.begin("POST", "/", "content-length: 3").end("tea");
        Exchange work = server.take();

        client.goAway();
        client.sync();

        work.ok("done");
        order.response().assertOk("done");
    }

    @Test
    void largeTrailerArrivesWholeOrResetsItsStreamAlone() {
        startWithTls();
        Http2Client client = connectWithHttp2();
        for (int size : List.of(14_000, 20_000)) {
            String trailer = "x-detail: " + "Z".repeat(size);
            var stream = client.get("/");
            server.take().finish(Http.status(200, CHUNKED) + chunk("done") + "0\r\n" + trailer + "\r\n\r\n");

            Message response = stream.response();
            if (response.whole() || size < 15_000) {
                assertThat(response.trailers()).containsExactly(trailer);
            }
        }
        server.answerWith("next");
        client.get("/").response().assertOk("next");
    }

    @Test
    void cancelledRequestsCostAnotherRequestNothing() {
        startWithTls(ONE_PERMIT);
        Http2Client client = connectWithHttp2();
        var order = client.begin("POST", "/", "content-length: 3").end("tea");
        Exchange work = server.take();

        for (int n = 1; n <= WireLimits.MAX_RESETS + 100; n++) {
            client.get("/tile").reset();
            if (n % 50 == 0) {
                client.sync();
                awaitQueued(0);
            }
        }

        work.ok("done");
        order.response().assertOk("done");
    }

    @Test
    void floodOfResetsEndsTheConnectionThoughARequestIsOpen() {
        startWithTls(ONE_PERMIT, "pools.app.on-client-disconnect: cancel");
        Http2Client client = connectWithHttp2();
        client.get("/");
        Exchange work = server.take();

        for (int n = 0; n < 20 * WireLimits.MAX_RESETS; n++) {
            client.get("/").reset();
        }

        work.wire().assertEnds();
    }

    @Test
    void clientMayUseANameWithAnUnderscore() {
        startWithTls();
        server.answerWith("served");
        Http2Client client = new Http2Client(connect(tcp -> {
            SSLSocket tls = (SSLSocket) AUTHORITY.client("h2").apply(tcp);
            SSLParameters parameters = tls.getSSLParameters();
            byte[] name = "shop_web.test".getBytes(StandardCharsets.US_ASCII);
            parameters.setServerNames(List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, name) {}));
            parameters.setEndpointIdentificationAlgorithm(null);
            tls.setSSLParameters(parameters);
            return tls;
        }));

        client.get("/").response().assertOk("served");
    }

    private static List<String> numbered(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).toList();
    }

    private static String[] fields(String name, List<String> values) {
        return values.stream().map(value -> name + ": " + value).toArray(String[]::new);
    }
}
