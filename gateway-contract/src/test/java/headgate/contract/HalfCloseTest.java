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
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Exchange;
import headgate.contract.harness.Http;
import headgate.contract.harness.TlsContract;
import headgate.contract.harness.Tunnel;
import headgate.contract.harness.Waiting;
import headgate.contract.harness.Wire;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Peers that shut their sending half and go on reading, as netcat and a container's exec do. */
class HalfCloseTest extends TlsContract {
    private static final String LARGE = noise(300_000);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void wholeRequestIsAnswered(boolean secure) {
        begin(secure);
        for (String request : List.of(
                get("/"),
                "GET / HTTP/1.0\r\n\r\n",
                post("/", "tea"),
                post("/", LARGE),
                request("POST", "/", CHUNKED) + chunk("tea") + LAST_CHUNK)) {
            Wire client = client(secure);
            var sent = CompletableFuture.runAsync(() -> client.send(request).halfClose(), Waiting::spawn);
            Exchange exchange = server.take();
            assertThat(exchange.request().whole()).isTrue();
            sent.join();

            Waiting.spawn(() -> exchange.ok(LARGE));

            client.response().assertOk(LARGE);
            client.assertEnds();
        }
    }

    /** A quick server's head can overtake the end of the client's input. */
    @Test
    void answerThatHasBegunGoesOn() {
        start();
        String body = noise(2_000_000);
        server.answerWith(body);
        Wire client = connectWithSmallWindow().send(get("/"));
        var head = client.head();

        client.halfClose();

        client.body(head).assertOk(body);
    }

    @Test
    void ownAnswerIsSent() {
        start("routes: [{path: /shop, pool: app}]");
        Wire client = send(get("/other"));
        client.halfClose();

        client.response().assertOwn(404, "no-route");
        client.assertEnds();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachHalfOfATunnelEndsOnItsOwn(boolean secure) {
        begin(secure);
        Tunnel clientFirst = Tunnel.open(client(secure), server);
        assertOutlivesItsInput(clientFirst.client(), clientFirst.server());

        Tunnel serverFirst = Tunnel.open(client(secure), server);
        assertOutlivesItsInput(serverFirst.server(), serverFirst.client());
    }

    @Test
    void halfClosedTunnelEndsAtTheStallTimeout() {
        start("pools.app.timeouts.stall: 300ms");
        Tunnel tunnel = Tunnel.open(connect(), server);

        tunnel.client().halfClose();

        tunnel.client().assertEnds();
    }

    @TestFactory
    Stream<DynamicTest> upgradeMayHaveABody() {
        start();
        return each(
                kind -> {
                    String body = kind.equals("large") ? LARGE : "options";
                    String framing = kind.equals("chunked") ? CHUNKED : length(body.length());
                    Wire client = connect()
                            .sendInBackground(request("POST", "/exec", "Connection: Upgrade", "Upgrade: tcp", framing)
                                    + (kind.equals("chunked") ? chunk(body) + LAST_CHUNK : body) + "eager");
                    Exchange exchange = server.take();
                    assertThat(exchange.head().value("Upgrade")).isEqualTo("tcp");

                    exchange.send(Http.status(101, "Connection: Upgrade", "Upgrade: tcp"));

                    exchange.request().assertBody(body);
                    assertThat(client.head().status()).isEqualTo(101);
                    assertThat(exchange.wire().read(5)).isEqualTo("eager");
                    assertOutlivesItsInput(client, exchange.wire());
                },
                "small",
                "large",
                "chunked");
    }

    private static void assertOutlivesItsInput(Wire first, Wire second) {
        Waiting.spawn(() -> first.send(LARGE).halfClose());
        assertThat(digest(second.rest())).isEqualTo(digest(LARGE));
        Waiting.spawn(() -> second.send(LARGE).close());
        assertThat(digest(first.rest())).isEqualTo(digest(LARGE));
        first.close();
    }

    private void begin(boolean secure) {
        if (secure) {
            startWithTls();
        } else {
            start();
        }
    }

    private Wire client(boolean secure) {
        return secure ? connectWithTls() : connect();
    }
}
