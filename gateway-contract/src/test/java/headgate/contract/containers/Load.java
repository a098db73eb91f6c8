package headgate.contract.containers;

import static headgate.contract.harness.Waiting.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Clients that ask a container for one path again and again. Closing fails unless every answer was a 200. */
final class Load implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The different bodies so far. */
    final Set<String> bodies = ConcurrentHashMap.newKeySet();

    private final List<CompletableFuture<Void>> clients;
    private volatile boolean over;

    Load(GenericContainer<?> gateway, String path, int count) {
        Runnable client = () -> {
            while (!over) {
                bodies.add(get(gateway, Stack.PORT, path));
                Waiting.pause(Duration.ofMillis(20));
            }
        };
        clients = Stream.generate(() -> CompletableFuture.runAsync(client, Waiting::spawn))
                .limit(count)
                .toList();
    }

    static JsonNode status(GenericContainer<?> gateway) {
        return JsonMapper.shared().readTree(get(gateway, Stack.ADMIN_PORT, "/status"));
    }

    static String get(GenericContainer<?> container, int port, String path) {
        URI uri = URI.create("http://" + container.getHost() + ":" + container.getMappedPort(port) + path);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Authorization", "Bearer " + Stack.TOKEN)
                .timeout(PATIENCE)
                .build();
        try {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return response.body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        over = true;
        clients.forEach(client -> assertThat(client).succeedsWithin(PATIENCE));
    }
}
