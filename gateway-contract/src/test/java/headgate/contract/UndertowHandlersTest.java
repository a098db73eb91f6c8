package headgate.contract;

import static headgate.contract.harness.Http.CHUNKED;
import static headgate.contract.harness.Http.LAST_CHUNK;
import static headgate.contract.harness.Http.chunk;
import static headgate.contract.harness.Http.digest;
import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Http.length;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.post;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.PATIENCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import headgate.cli.Engines;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Head;
import headgate.contract.harness.Http;
import headgate.contract.harness.Http2Client;
import headgate.contract.harness.Message;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Wire;
import headgate.core.config.ConfigException;
import headgate.core.config.EngineKind;
import headgate.core.config.yaml.ConfigFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Undertow's stock handlers, from the {@code undertow-handlers} file. */
class UndertowHandlersTest extends TlsContract {
    private static final String EXAMPLE = "undertow-handlers: "
            + Path.of("../examples/undertow-handlers/handlers.conf").toAbsolutePath();

    @BeforeEach
    void onlyOnLoom() {
        assumeTrue(engine == EngineKind.LOOM);
    }

    @Test
    void exampleAnswersRewritesAndAddsAField() {
        start(EXAMPLE, ONE_PERMIT, "routes: [{path: /v2, pool: app}]");
        Wire client = send(get("/shop/cart?item=1", "X-Signed: a   b"));
        Exchange holder = server.take();
        assertThat(holder.head().target()).isEqualTo("/v2/cart?item=1");
        assertThat(holder.head().fields()).contains("X-Api-Version: 2", "X-Signed: a   b");

        assertThat(fetch(get("/old-shop")).head().value("Location")).isEqualTo("https://shop.example.com/");
        Wire waiter = enqueue(get("/shop"));
        holder.finish(Http.status(204, "X-Frame-Options: SAMEORIGIN"));
        assertThat(client.response().head().values("X-Frame-Options")).containsExactly("DENY");
        server.take("/v2").ok("next");
        waiter.response().assertOk("next");
        assertThat(client.fetch(get("/internal")).status()).isEqualTo(404);
        Message unrouted = client.fetch(get("/other"));
        unrouted.assertOwn(404, "no-route");
        assertThat(unrouted.head().value("X-Frame-Options")).isEqualTo("DENY");
    }

    @Test
    void exampleWorksOverHttp2() {
        startWithTls(EXAMPLE);
        Http2Client client = connectWithHttp2();

        assertThat(client.get("/old-shop").response().status()).isEqualTo(302);
        var order =
                client.begin("POST", "/shop/cart", "cookie: a=1", "cookie: b=2").end("tea");
        Exchange exchange = server.take("/v2/cart").ok("done");
        exchange.request().assertBody("tea");
        assertThat(exchange.head().values("Cookie")).containsExactly("a=1; b=2");
        assertThat(order.response().head().value("x-frame-options")).isEqualTo("DENY");
    }

    @TestFactory
    Stream<DynamicTest> noSpellingOfAPathGetsPastAHandler() {
        start(EXAMPLE);
        server.answerWith("wrongly forwarded");
        return each(
                target -> assertThat(fetch(get(target)).status()).isEqualTo(404),
                "/%69nternal",
                "//internal/a",
                "/./internal",
                "/a/../internal",
                "/a/%2e%2E/internal",
                "/a/..;x/internal",
                "/internal;x=1/a",
                "/internal/100%",
                "http://other.test/internal");
    }

    @TestFactory
    Stream<DynamicTest> targetThatNoHandlerChangesIsForwardedAsSent() {
        start(EXAMPLE);
        return each(
                target -> assertThat(forwarded(get(target)).head().target()).isEqualTo(target),
                "/a?",
                "/sale/10%?off=10%",
                "/%61//b;c=%zz/../d?f[x]=|{}&b=%27+",
                "/caf\u00e9%ff");
    }

    @Test
    void rewrittenPathKeepsTheMeaningOfItsEscapes() {
        start(EXAMPLE);
        Head seen = forwarded(get("/shop/a%2Fb%3Fc%20d+%25%0D%0A%C3%A9?q=%26")).head();
        assertThat(seen.target()).isEqualTo("/v2/a%2Fb%3Fc%20d+%25%0D%0A%C3%A9?q=%26");
    }

    @Test
    void handlersMayHoldDecodeAndCompressBodies() throws IOException {
        startWith("uncompress", "buffer-request(buffers=2)", "compress");
        String text = noise(100_000);
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(text.getBytes(ISO_8859_1));
        }
        String head = request("POST", "/", "Content-Encoding: gzip", "Accept-Encoding: gzip", length(zipped.size()));
        server.answer(exchange -> exchange.ok(exchange.request().body()));

        Message response =
                connect().sendInBackground(head + zipped.toString(ISO_8859_1)).response();

        assertThat(response.head().value("Content-Encoding")).isEqualTo("gzip");
        var body = new GZIPInputStream(new ByteArrayInputStream(response.body().getBytes(ISO_8859_1)));
        assertThat(new String(body.readAllBytes(), ISO_8859_1)).isEqualTo(text);
    }

    @Test
    void usersHandlerMayBlockOnItsVirtualThread() {
        replace(folder.resolve("handlers.conf"), "path('/echo') -> echo");
        start("undertow-handlers: handlers.conf");
        String large = noise(3_000_000);
        Message response =
                connectWithSmallWindow().sendInBackground(post("/echo", large)).response();
        assertThat(digest(response.body())).isEqualTo(digest(large));
        assertThat(response.head().value("X-Virtual")).isEqualTo("true");

        Http2Client client = new Http2Client(connect());
        var stream = client.begin("POST", "/echo").send("one ");
        client.sync();
        stream.end("two").response().assertOk("one two");
    }

    @Test
    void cutResponseStaysCutUnderAHandler() {
        startWith("compress");
        Wire client = send(get("/", "Accept-Encoding: gzip"));
        Exchange exchange = server.take().send(Http.status(200, CHUNKED) + chunk("part"));
        Head head = client.head();
        exchange.wire().close();
        client.body(head).assertCut();
    }

    @Test
    void filesAreServedAndTheConnectionGoesOn() {
        String page = noise(300_000).replaceAll("[^ -~]", "x");
        replace(folder.resolve("page.txt"), page);
        startWith("path('/page.txt') -> resource(location='" + folder + "', allow-listing=false)");
        server.answerWith("proxied");
        Wire client = connectWithSmallWindow();

        client.send(get("/page.txt") + get("/"));
        client.response().assertOk(page);
        client.response().assertOk("proxied");
    }

    @Test
    void bodyThatAHandlerRefusesIsNotTakenForARequest() {
        start(EXAMPLE);
        server.answerWith("wrongly forwarded");
        Wire client = send(post("/internal", get("/")));

        assertThat(client.response().status()).isEqualTo(404);
        client.assertEnds();
        assertThat(server.requests()).isZero();
    }

    @Test
    void clientThatStallsInsideAHandlerIsCutOff() {
        replace(folder.resolve("handlers.conf"), "buffer-request(buffers=2)");
        start("undertow-handlers: handlers.conf", "clients.stall-timeout: 300ms");
        send(request("POST", "/", CHUNKED) + chunk("start")).assertEnds();
        assertThat(server.requests()).isZero();
    }

    @Test
    void drainWaitsForARequestInsideAHandler() {
        replace(
                folder.resolve("handlers.conf"),
                "http-continue-accept\nclear('%{i,Expect}')\nbuffer-request(buffers=2)");
        start("undertow-handlers: handlers.conf", "drain.timeout: 5m");
        Wire client = send(request("POST", "/", "Expect: 100-continue", CHUNKED));
        assertThat(client.head().startLine()).contains("100");
        assertThat(status().calls()).isZero();

        var drained = beginDrain();
        awaitClosedPort();
        client.send(chunk("late") + LAST_CHUNK);

        server.take().ok("served").request().assertBody("late");
        client.response().assertOk("served");
        assertThat(drained).succeedsWithin(PATIENCE);
    }

    @Test
    void mistakeIsReportedWithItsLine() throws ConfigException {
        replace(folder.resolve("handlers.conf"), "\uFEFF# a comment\r\n\r\npath('/a') -> redirekt('/b')\r\ndone\r\n");
        save("undertow-handlers: handlers.conf");
        var config = new ConfigFile(file()).load();

        assertThatThrownBy(() -> Engines.load(engine).check(config))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("handlers.conf:3:")
                .hasMessageContaining("redirekt");
    }

    private void startWith(String... handlers) {
        replace(folder.resolve("handlers.conf"), String.join("\n", handlers));
        start("undertow-handlers: handlers.conf");
    }
}
