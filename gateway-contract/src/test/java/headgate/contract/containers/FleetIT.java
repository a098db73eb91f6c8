package headgate.contract.containers;

import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Waiting;
import headgate.core.config.EngineKind;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.testcontainers.containers.GenericContainer;
import tools.jackson.databind.JsonNode;

/** One gateway of each engine shares a limit through Redis. */
@Isolated
class FleetIT {
    private static final int LIMIT = 12;
    private static final int FALLBACK = 4;
    private static final String FILE = """
            store: {url: 'redis://redis:6379', namespace: test}
            pools:
              app:
                servers: [web:8080]
                timeouts: {connect: 30s}
                limit: {policy: semaphore, max-concurrent: %d, scope: fleet, fallback-concurrent: %d,
                        queue: {timeout: 1m}}
            """.formatted(LIMIT, FALLBACK);

    @AutoClose
    private final Stack stack = new Stack();

    private GenericContainer<?> web;
    private List<GenericContainer<?>> fleet;

    @Test
    void fleetKeepsItsLimitFallsBackWithoutRedisAndRejoins() {
        GenericContainer<?> redis = stack.startRedis("redis");
        web = stack.startNginx("web");
        fleet = List.of(stack.startGateway(EngineKind.LOOM, FILE), stack.startGateway(EngineKind.REACTIVE, FILE));
        awaitConnected(true);

        try (Load _ = new Load(fleet.get(0), "/slow", LIMIT + 2);
                Load _ = new Load(fleet.get(1), "/slow", LIMIT + 2)) {
            assertServiceSees(LIMIT);

            redis.getDockerClient().killContainerCmd(redis.getContainerId()).exec();
            awaitConnected(false);
            assertServiceSees(2 * FALLBACK);

            redis.getDockerClient().startContainerCmd(redis.getContainerId()).exec();
            awaitConnected(true);
            assertServiceSees(LIMIT);
        }
    }

    private void awaitConnected(boolean connected) {
        eventually(() -> assertThat(fleet)
                .extracting(
                        gateway -> limit(gateway).requiredAt("/fleet/connected").asBoolean())
                .containsOnly(connected));
    }

    /** The load wants more than any limit here, so the service's peak is the fleet's limit. */
    private void assertServiceSees(int requests) {
        // Requests from before a switch may overshoot. All take equally long, so they are the first to end.
        long before = admitted();
        eventually(() -> assertThat(admitted()).isGreaterThan(before + 2 * LIMIT));
        eventually(() -> assertThat(requestsAtService()).isEqualTo(requests));
        assertThat(IntStream.range(0, 30).map(_ -> {
                    Waiting.pause(Duration.ofMillis(100));
                    return requestsAtService();
                }))
                .allMatch(seen -> seen <= requests);
    }

    private long admitted() {
        return fleet.stream()
                .mapToLong(gateway -> limit(gateway).required("admitted").asLong())
                .sum();
    }

    private static JsonNode limit(GenericContainer<?> gateway) {
        return Load.status(gateway).requiredAt("/pools/app/limit");
    }

    /** nginx counts the request that asks, too. */
    private int requestsAtService() {
        return Integer.parseInt(Load.get(web, Stack.PORT, "/busy").replaceAll("(?s).*Writing: (\\d+).*", "$1")) - 1;
    }
}
