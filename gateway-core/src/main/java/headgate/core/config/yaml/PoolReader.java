package headgate.core.config.yaml;

import static headgate.limits.internal.yaml.Quantities.DELAY;
import static headgate.limits.internal.yaml.Quantities.SHARE;
import static headgate.limits.internal.yaml.Quantities.TIMEOUT;
import static headgate.limits.internal.yaml.Quantities.size;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import headgate.core.config.ListenerConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.PoolConfig.Balance;
import headgate.core.config.PoolConfig.HostHeader;
import headgate.core.config.PoolConfig.OnDisconnect;
import headgate.core.config.PoolConfig.ServerProtocol;
import headgate.core.config.ServerUrl;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Section;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code pools}. */
final class PoolReader {
    private final FileKeys files;
    private final LimitReader limits;
    private final List<ListenerConfig> listeners;

    /** @param listeners empty if the file's are faulty */
    PoolReader(FileKeys files, LimitReader limits, List<ListenerConfig> listeners) {
        this.files = files;
        this.limits = limits;
        this.listeners = listeners;
    }

    PoolConfig read(String name, Section pool) {
        List<ServerUrl> servers = servers(pool);
        ServerProtocol protocol = pool.get("protocol", Form.choice(ServerProtocol.class), ServerProtocol.HTTP1);
        PoolConfig config = new PoolConfig(
                name,
                servers,
                protocol,
                pool.get("balance", Form.choice(Balance.class), Balance.LEAST_REQUESTS),
                pool.get("host", Form.choice(HostHeader.class), HostHeader.PRESERVE),
                timeouts(pool.section("timeouts")),
                buffer(pool),
                pool.get("on-client-disconnect", Form.choice(OnDisconnect.class), OnDisconnect.HOLD),
                idle(pool.section("idle")),
                retry(pool.section("retry")),
                health(pool.optionalSection("health"), protocol == ServerProtocol.HTTP2 || pool.isFaulty("protocol")),
                eject(pool.section("eject")),
                pool.get("slow-start", DELAY, Duration.ZERO),
                files.poolTls(pool),
                limits.read(pool.section("limit")));
        if (config.tls() != null && config.servers().stream().noneMatch(ServerUrl::secure)) {
            pool.warn("tls", "tls is only for https:// servers, and this pool has none");
        }
        return config;
    }

    private List<ServerUrl> servers(Section pool) {
        pool.require("servers", "this pool has no servers; add them, as in servers: [http://127.0.0.1:9000]");
        Set<ServerUrl> servers = new LinkedHashSet<>();
        for (ServerUrl server : pool.list("servers", files.server)) {
            if (!servers.add(server)) {
                pool.warn("servers", server + " is listed twice, and counts once");
            }
            if (listeners.stream().anyMatch(listener -> Addresses.reaches(server, listener.address()))) {
                pool.error(
                        "servers",
                        server + " is the gateway's own address, so requests would loop;"
                                + " name the service's port, or move the gateway with listen or --listen");
            }
        }
        if (servers.isEmpty() && pool.has("servers") && !pool.isFaulty("servers")) {
            pool.error("servers", "servers is empty; list at least one, such as http://127.0.0.1:9000");
        }
        return List.copyOf(servers);
    }

    private static PoolConfig.Timeouts timeouts(Section timeouts) {
        return new PoolConfig.Timeouts(
                timeouts.get("connect", TIMEOUT, ofSeconds(1)),
                timeouts.get("response", TIMEOUT, ofSeconds(30)),
                timeouts.get("stall", TIMEOUT, ofMinutes(5)));
    }

    private static PoolConfig.Buffer buffer(Section pool) {
        if (!pool.asWritten("buffer").isEmpty()) {
            pool.error("buffer", "buffer takes two sizes, as in buffer: {request: 32MiB, response: 32MiB}");
            pool.ignore("buffer");
        }
        Section buffer = pool.section("buffer");
        Form<Long> bytes = size(0, ConfigReader.LARGEST);
        return new PoolConfig.Buffer(buffer.get("request", bytes, 0L), buffer.get("response", bytes, 0L));
    }

    private static PoolConfig.Idle idle(Section idle) {
        return new PoolConfig.Idle(idle.get("max", Form.atLeast(0), 1024), idle.get("timeout", TIMEOUT, ofSeconds(30)));
    }

    private static PoolConfig.Retry retry(Section retry) {
        return new PoolConfig.Retry(
                retry.get("attempts", Form.between(1, 100), 2),
                retry.get("budget", SHARE, 0.1),
                retry.get("min-per-second", Form.between(0, 1_000_000), 20));
    }

    private static PoolConfig.@Nullable Health health(@Nullable Section health, boolean http2) {
        if (health == null) {
            return null;
        }
        // The empty name stands for the whole server.
        String service = health.takeEmptyText("grpc") ? "" : health.optional("grpc", Words.NAME);
        String path = health.has("grpc")
                ? health.optional("path", Words.HEALTH_PATH)
                : health.required("path", Words.HEALTH_PATH, "/healthz");
        if (service != null && path != null) {
            health.error("grpc", "a check is either a GET of path or a call of gRPC's health service; remove one");
        } else if (service != null && !http2) {
            health.error("grpc", "gRPC needs HTTP/2; add protocol: http2 to the pool");
        }
        String host = health.optional("host", Words.AUTHORITY);
        Duration every = health.get("every", TIMEOUT, ofSeconds(2));
        return path == null && service == null ? null : new PoolConfig.Health(path, service, host, every);
    }

    private static PoolConfig.Eject eject(Section eject) {
        return new PoolConfig.Eject(
                eject.get("after-failures", Form.atLeast(0), 5), eject.get("for", TIMEOUT, ofSeconds(10)));
    }
}
