package headgate.core.config;

import headgate.limits.Priority;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which requests a route takes, and what becomes of them. It has pools, a redirect or a fixed response.
 *
 * @param host in lower case, with no port; each may start with {@code *.}; empty for all
 * @param path as written; starts with a slash
 * @param methods in upper case; empty for all
 * @param headers the value that each of these headers must have, or {@code *} for any
 * @param allow empty for all clients
 * @param compress null for the top level's
 */
public record RouteConfig(
        String name,
        List<String> host,
        String path,
        Set<String> methods,
        Map<String, Secret> headers,
        List<Cidr> allow,
        @Nullable RateLimitConfig rateLimit,
        boolean stripPrefix,
        @Nullable String replacePrefix,
        @Nullable Redirect redirect,
        @Nullable Respond respond,
        PoolWeights pool,
        Priority priority,
        @Nullable LimitConfig limit,
        @Nullable Timeouts timeouts,
        @Nullable Long maxBody,
        @Nullable Boolean compress,
        HeaderRules requestHeaders,
        HeaderRules responseHeaders) {

    public RouteConfig {
        host = List.copyOf(host);
        methods = Set.copyOf(methods);
        headers = Map.copyOf(headers);
        allow = List.copyOf(allow);
    }

    /** With {@code keepPath}, the request's path and query follow {@code to}. */
    public record Redirect(String to, int status, boolean keepPath) {}

    public record Respond(int status, String contentType, String body) {}

    /** Each that is set replaces the pool's. */
    public record Timeouts(
            @Nullable Duration connect,
            @Nullable Duration response,
            @Nullable Duration stall) {}

    /** What takes the place of {@link #path} in the target, with no final slash. Null if the target stays as it is. */
    public @Nullable String newPrefix() {
        if (replacePrefix != null) {
            return replacePrefix.replaceFirst("/+$", "");
        }
        return stripPrefix ? "" : null;
    }

    /** True if the route refuses some requests, so that a client could gain by reaching its path another way. */
    public boolean isGuard() {
        return !allow.isEmpty()
                || rateLimit != null
                || limit != null
                || maxBody != null
                || (respond != null && respond.status >= 400);
    }

    public boolean allows(String clientAddress) {
        if (allow.isEmpty()) {
            return true;
        }
        InetAddress client = InetAddress.ofLiteral(clientAddress);
        return allow.stream().anyMatch(range -> range.contains(client));
    }

    public PoolConfig.Timeouts timeoutsAt(PoolConfig at) {
        PoolConfig.Timeouts usual = at.timeouts();
        if (timeouts == null) {
            return usual;
        }
        return new PoolConfig.Timeouts(
                timeouts.connect == null ? usual.connect() : timeouts.connect,
                timeouts.response == null ? usual.response() : timeouts.response,
                timeouts.stall == null ? usual.stall() : timeouts.stall);
    }
}
