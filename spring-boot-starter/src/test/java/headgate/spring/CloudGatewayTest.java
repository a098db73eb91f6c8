package headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;

class CloudGatewayTest {
    private static final String SETTINGS = """
            headgate.limits.api: {paths: /twice/**, policy: semaphore, max-concurrent: 1, queue: {timeout: 1m}}
            headgate.limits.learning.policy: gradient
            spring.cloud.gateway.server.webflux:
              enabled: true
              routes:
                - {id: urgent, uri: '%1$s', predicates: [Path=/urgent], filters: ['Headgate=%2$s,high']}
                - {id: learning, uri: '%1$s', predicates: [Path=/learning], filters: [Headgate=learning]}
                - {id: api, uri: '%1$s', predicates: ['Path=/api/**,/twice/**'], filters: [Headgate=api]}
            """;

    @Test
    void aRouteKeepsItsPermitUntilTheBodyIsRelayedAndWaitsAtItsPriority() throws Exception {
        CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
        List<String> seen = new CopyOnWriteArrayList<>();
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    seen.add(exchange.getRequestURI().getPath());
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write('a');
                    exchange.getResponseBody().flush();
                    mayEnd.join();
                    exchange.close();
                });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        try (App gateway = new App(WebApplicationType.REACTIVE, SETTINGS.formatted(url, "api"));
                Socket first = gateway.open("/api/first")) {
            assertThat(first.getInputStream().read()).isEqualTo('H');
            var usual = gateway.send("/api/usual");
            gateway.awaitCounts("api", 1, 1);
            var urgent = gateway.send("/urgent");
            gateway.awaitCounts("api", 1, 2);

            mayEnd.complete(true);

            assertThat(List.of(usual.join().body(), urgent.join().body())).containsOnly("a");
            assertThat(seen).containsExactly("/api/first", "/urgent", "/api/usual");
            assertThat(gateway.get("/twice/by-path-and-route").statusCode()).isEqualTo(200);
            gateway.awaitCounts("api", 0, 0);
            App.until(() -> gateway.post("/learning", "x").body().equals("a")
                    && gateway.get("/learning").body().equals("a")
                    && gateway.status("learning").gradient().latencyNanos() > 0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aRouteThatNamesNoLimitStopsTheStart() {
        assertThatThrownBy(() ->
                        new App(WebApplicationType.REACTIVE, SETTINGS.formatted("http://127.0.0.1:1", "apy")).close())
                .hasStackTraceContaining("headgate.limits has no limit 'apy', only [api, learning]");
    }
}
