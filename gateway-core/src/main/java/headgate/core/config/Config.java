package headgate.core.config;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One valid configuration, with every default filled in. Sizes are in bytes, and paths are absolute.
 *
 * @param frameworkFile the engine's own file: {@code spring-config} or {@code undertow-handlers}
 * @param listeners never empty
 * @param pools by name, in the order of the file
 * @param routes never empty: a single pool with no routes gets one that matches everything
 */
public record Config(
        EngineKind engine,
        @Nullable Path frameworkFile,
        List<ListenerConfig> listeners,
        InetSocketAddress admin,
        @Nullable Secret adminToken,
        @Nullable Secret metricsToken,
        List<Cidr> trustedProxies,
        @Nullable String priorityHeader,
        @Nullable String deadlineHeader,
        Drain drain,
        AccessLog accessLog,
        @Nullable Tracing tracing,
        @Nullable Store store,
        Threads threads,
        Clients clients,
        Spill spill,
        boolean compress,
        HeaderRules requestHeaders,
        HeaderRules responseHeaders,
        @Nullable Path errorPage,
        Map<String, PoolConfig> pools,
        List<RouteConfig> routes) {

    public Config {
        listeners = List.copyOf(listeners);
        trustedProxies = List.copyOf(trustedProxies);
        pools = Collections.unmodifiableMap(new LinkedHashMap<>(pools));
        routes = List.copyOf(routes);
    }

    /** The first listener's address. */
    public InetSocketAddress listen() {
        return listeners.getFirst().address();
    }

    /** The PEM files of all listeners. */
    public List<ListenerConfig.Certificate> certificates() {
        return listeners.stream().flatMap(listener -> listener.tls().stream()).toList();
    }

    public boolean compresses(RouteConfig route) {
        Boolean own = route.compress();
        return own == null ? compress : own;
    }

    /** How to stop: keep accepting for {@code delay}, then give running requests {@code timeout}. */
    public record Drain(Duration delay, Duration timeout) {}

    /** Where one JSON line for each request goes. */
    public sealed interface AccessLog {
        record None() implements AccessLog {}

        record Stdout() implements AccessLog {}

        record File(Path path) implements AccessLog {}
    }

    /** Where spans are posted, and the share of new traces that is recorded. */
    public record Tracing(URI endpoint, double sample, String serviceName) {}

    /** The Redis or Valkey server that counts a fleet's permits. Its URL may hold a password. */
    public record Store(Secret url, String namespace) {}

    /** Where buffered bodies go that are too large for memory, and the bytes that all of them may take there. */
    public record Spill(Path folder, long max) {}

    /** What the loom engine runs requests on. */
    public sealed interface Threads {
        record Virtual() implements Threads {}

        record Platform(int core, int max, int queue) implements Threads {}
    }

    /** Bounds on what clients may ask of the gateway. {@code minRate} is in bytes a second. */
    public record Clients(
            int maxConnections,
            int maxHead,
            long maxBody,
            Duration headTimeout,
            Duration stallTimeout,
            long minRate,
            Duration idleTimeout,
            long maxBuffered) {}
}
