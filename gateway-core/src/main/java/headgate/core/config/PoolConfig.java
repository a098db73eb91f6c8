package headgate.core.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Interchangeable servers, how to reach them, and the limit that protects them. */
public record PoolConfig(
        String name,
        List<ServerUrl> servers,
        ServerProtocol protocol,
        Balance balance,
        HostHeader host,
        Timeouts timeouts,
        Buffer buffer,
        OnDisconnect onClientDisconnect,
        Idle idle,
        Retry retry,
        @Nullable Health health,
        Eject eject,
        Duration slowStart,
        @Nullable Tls tls,
        LimitConfig limit) {

    public PoolConfig {
        servers = List.copyOf(servers);
    }

    /** What the servers speak. HTTP/2 is by prior knowledge without TLS, and by ALPN with it. */
    public enum ServerProtocol {
        HTTP1,
        HTTP2
    }

    /** How a request's server is chosen. */
    public enum Balance {
        LEAST_REQUESTS,
        ROUND_ROBIN
    }

    /** Whose name a server sees in {@code Host}. */
    public enum HostHeader {
        PRESERVE,
        SERVER
    }

    /** What happens to a request at the server when its client leaves. */
    public enum OnDisconnect {
        HOLD,
        CANCEL
    }

    /** {@code response} runs from the end of the request to the response head; {@code stall} bounds a body's pauses. */
    public record Timeouts(Duration connect, Duration response, Duration stall) {}

    /** How many bytes of a body the gateway holds in the place of a slow client. 0 streams it. */
    public record Buffer(long request, long response) {
        public boolean isUsed() {
            return request > 0 || response > 0;
        }
    }

    /** The kept-alive connections to each server. */
    public record Idle(int max, Duration timeout) {}

    /** {@code attempts} counts the first; {@code budget} is a share of requests, so 0.1 for 10%. */
    public record Retry(int attempts, double budget, int minPerSecond) {}

    /** Active checks: a GET of {@code path}, or else gRPC's health service, asked about the service {@code grpc}. */
    public record Health(
            @Nullable String path,
            @Nullable String grpc,
            @Nullable String host,
            Duration every) {
        public String target() {
            return path == null ? "/grpc.health.v1.Health/Check" : path;
        }
    }

    /** A server is left out for {@code duration} after so many failures in a row; 0 means never. */
    public record Eject(int afterFailures, Duration duration) {}

    /** PEM files for https servers: whom to trust, and the gateway's own certificate. */
    public record Tls(
            @Nullable Path ca,
            @Nullable Path cert,
            @Nullable Path key) {}
}
