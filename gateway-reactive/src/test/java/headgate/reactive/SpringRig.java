package headgate.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.observe.GatewayStatus;
import headgate.core.process.RunningGateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A reactive gateway with one permit, before a server that answers with the target, X-Tag and body that it got. */
final class SpringRig implements AutoCloseable {
    /** What the server has answered, in order. */
    final List<String> seen = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private RunningGateway running;

    SpringRig() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::echo);
        server.start();
    }

    String serverUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Saves the usual file with these lines after it. */
    ConfigFile file(Path folder, String more) throws IOException {
        return new ConfigFile(Files.writeString(folder.resolve("headgate.yaml"), """
                engine: reactive
                listen: 127.0.0.1:0
                admin: 127.0.0.1:0
                clients: {max-body: 1MiB}
                pools:
                  app:
                    servers: [%s]
                    limit: {policy: bulkhead, max-concurrent: 1}
                """.formatted(serverUrl()) + more));
    }

    /** Starts with these system properties set. */
    void start(ConfigFile file, Map<String, String> properties) throws IOException, ConfigException {
        properties.forEach(System::setProperty);
        try {
            running = RunningGateway.start(file, file.load(), new ReactiveEngine());
        } finally {
            properties.keySet().forEach(System::clearProperty);
        }
    }

    RunningGateway running() {
        return running;
    }

    HttpResponse<String> get(String target, String... headers) {
        return send("GET", target, HttpRequest.BodyPublishers.noBody(), headers).join();
    }

    HttpResponse<String> post(String target, String body, String... headers) {
        return send("POST", target, HttpRequest.BodyPublishers.ofString(body), headers)
                .join();
    }

    HttpResponse<String> postInChunks(String target, String body, String... headers) {
        var unsized = HttpRequest.BodyPublishers.fromPublisher(HttpRequest.BodyPublishers.ofString(body));
        return send("POST", target, unsized, headers).join();
    }

    CompletableFuture<HttpResponse<String>> send(
            String method, String target, HttpRequest.BodyPublisher body, String... headers) {
        URI uri = URI.create("http://127.0.0.1:" + running.proxyAddress().getPort() + target);
        HttpRequest.Builder request =
                HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).method(method, body);
        if (headers.length > 0) {
            request.headers(headers);
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends bytes that no client library would, and gives all that comes back. */
    String raw(String requests) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), running.proxyAddress().getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write(requests.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    void awaitNothingLeft() {
        await().pollDelay(Duration.ZERO).atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            GatewayStatus status = running.gateway().status();
            assertThat(status.calls()).isZero();
            assertThat(status.pools().getFirst().limit().inFlight()).isZero();
        });
        seen.clear();
    }

    private void echo(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String echo = exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("X-Tag") + " " + body;
            seen.add(echo);
            String status = exchange.getRequestHeaders().getFirst("X-Status");
            exchange.getResponseHeaders().set("X-Served", "yes");
            exchange.sendResponseHeaders(status == null ? 200 : Integer.parseInt(status), echo.getBytes(UTF_8).length);
            exchange.getResponseBody().write(echo.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        client.close();
        if (running != null) {
            running.close();
        }
        server.stop(0);
    }
}
