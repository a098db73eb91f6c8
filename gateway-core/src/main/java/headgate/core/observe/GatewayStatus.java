package headgate.core.observe;

import headgate.core.config.RateLimitConfig;
import headgate.limits.LimiterStatus;
import headgate.limits.Priority;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The gateway at one moment.
 *
 * @param configError why the last reload was rejected, until one is applied
 * @param lastReload when a reload was last applied or rejected
 * @param bufferedBytes what is held against {@code clients.max-buffered}
 * @param spilledBytes what is held against {@code spill.max}
 */
public record GatewayStatus(
        String engine,
        long generation,
        @Nullable String configError,
        @Nullable Instant lastReload,
        List<String> lastChanges,
        long failedReloads,
        boolean draining,
        int clientConnections,
        int calls,
        long bufferedBytes,
        long spilledBytes,
        Memory memory,
        OwnDelay ownDelay,
        List<Pool> pools,
        List<Route> routes) {
    public record Pool(
            String name,
            LimiterStatus limit,
            List<Server> servers,
            boolean healthChecked,
            long retries,
            List<RefusedKey> mostRefused) {}

    public record RefusedKey(String key, long refused) {}

    /** What connections and calls hold of the memory budget, in bytes. */
    public record Memory(long held, long budget) {}

    /** How late the gateway's own work has run in the last few seconds, on average. */
    public record OwnDelay(long nanos, boolean bottleneck) {}

    /** A server is healthy if it passes its checks and is not ejected. It is failing if its latest calls went wrong. */
    public record Server(
            String url, boolean healthy, boolean ejected, boolean failing, int inFlight, int idleConnections) {}

    /** {@code pool} is the first of {@code weights}, or empty text for a route that answers by itself. */
    public record Route(
            String name,
            String pool,
            Map<String, Integer> weights,
            Priority priority,
            @Nullable LimiterStatus limit,
            List<RefusedKey> mostRefused,
            @Nullable RateLimit rateLimit) {}

    /** {@code shared} is true while a limit for the fleet reaches its store. */
    public record RateLimit(
            RateLimitConfig config,
            long admitted,
            long refused,
            long wouldRefuse,
            boolean shared,
            List<RefusedKey> mostRefused) {}
}
