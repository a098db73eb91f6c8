package headgate.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.process.RunningGateway;
import headgate.reactive.spring.GatewayApplication;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's {@code GlobalFilter} beans run, and whatever they do, the permit comes back. */
class GlobalFilterTest {
    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static HttpServer server;
    private static RunningGateway running;
    private static HttpClient client;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, ConfigException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", GlobalFilterTest::echo);
        server.start();
        ConfigFile file = new ConfigFile(Files.writeString(folder.resolve("headgate.yaml"), """
                listen: 127.0.0.1:0
                admin: 127.0.0.1:0
                pools:
                  app:
                    servers: [http://127.0.0.1:%d]
                    limit: {policy: bulkhead, max-concurrent: 1}
                """.formatted(
                        server.getAddress().getPort())));
        System.setProperty(GatewayApplication.SOURCES, ExampleFilters.class.getName());
        try {
            running = RunningGateway.start(file, file.load(), new ReactiveEngine());
        } finally {
            System.clearProperty(GatewayApplication.SOURCES);
        }
        client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    @AfterAll
    static void stop() {
        client.close();
        running.close();
        server.stop(0);
    }

    @AfterEach
    void nothingIsLeft() {
        await().pollDelay(Duration.ZERO).atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(running.gateway().status().calls()).isZero();
            assertThat(running.gateway().status().pools().getFirst().limit().inFlight())
                    .isZero();
        });
    }

    @Test
    void aRequestThatFiltersOnlyLookAtPassesAsItIs() throws Exception {
        assertThat(post("/plain?a=%27", "text").body()).isEqualTo("/plain?a=%27 null text");
    }

    @Test
    void aFilterChangesTheRequestsHeadersAndPath() throws Exception {
        assertThat(post("/tagged", "text").body()).isEqualTo("/tagged filtered text");
        assertThat(post("/old?a=1", "").body()).isEqualTo("/new?a=1 null ");
    }

    @Test
    void aFilterReadsTheBodyAndPassesItOn() throws Exception {
        String large = "x".repeat(200_000);
        assertThat(post("/inspected", "text").body()).isEqualTo("/inspected null text");
        assertThat(post("/inspected", large).body()).isEqualTo("/inspected null " + large);
    }

    @Test
    void aFilterGoesOnFromAnotherThread() throws Exception {
        assertThat(post("/elsewhere", "text").body()).isEqualTo("/elsewhere null text");
    }

    @Test
    void aFilterChangesTheResponsesHeadersAndBody() throws Exception {
        assertThat(post("/stamped", "").headers().firstValue("X-Stamp")).hasValue("after");
        assertThat(post("/loud", "text").body()).isEqualTo("/LOUD NULL TEXT!");
    }

    @Test
    void aFilterThatAnswersOrFailsKeepsTheRequestFromTheServer() throws Exception {
        int before = REQUESTS.get();
        assertThat(post("/denied", "text").statusCode()).isEqualTo(401);
        assertThat(post("/gone", "text").statusCode()).isEqualTo(410);
        assertThat(post("/broken", "text").statusCode()).isEqualTo(500);
        assertThat(REQUESTS).hasValue(before);
    }

    @Test
    void aFilterThatFailsOnTheWayBackReplacesTheResponse() throws Exception {
        HttpResponse<String> response = post("/broken-late", "text");
        assertThat(response.statusCode()).isEqualTo(410);
        assertThat(response.body()).isEmpty();
    }

    private static HttpResponse<String> post(String target, String body) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + running.proxyAddress().getPort() + target);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .timeout(Duration.ofMinutes(1))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static void echo(HttpExchange exchange) throws IOException {
        try (exchange) {
            REQUESTS.incrementAndGet();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String tag = exchange.getRequestHeaders().getFirst("X-Tag");
            byte[] echo = (exchange.getRequestURI() + " " + tag + " " + body).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, echo.length);
            exchange.getResponseBody().write(echo);
        }
    }
}
