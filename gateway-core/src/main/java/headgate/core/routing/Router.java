package headgate.core.routing;

import headgate.core.config.RouteConfig;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the first route that matches a request. */
public final class Router {
    /** Where a request goes. */
    public sealed interface Result {}

    /** The route's place in the file, and the target that its server gets. */
    public record Match(int index, String target) implements Result {}

    /** Why a request goes nowhere. */
    public enum Miss implements Result {
        NO_ROUTE,
        /** A server could read the path as that of another route. */
        AMBIGUOUS
    }

    private final List<RouteConfig> routes;
    private final List<RoutePattern> patterns;
    private final boolean needsHost;
    private final boolean needsPath;

    public Router(List<RouteConfig> routes) {
        this.routes = routes;
        this.patterns = routes.stream().map(RoutePattern::new).toList();
        this.needsHost = patterns.stream().anyMatch(RoutePattern::needsHost);
        this.needsPath = patterns.stream().anyMatch(pattern -> !pattern.prefix.isEmpty());
    }

    public Result route(String method, @Nullable String host, String target) {
        String hostName = needsHost && host != null ? hostName(host) : null;
        RawPath path = needsPath ? new RawPath(target) : null;
        int index = first(method, hostName, path == null ? List.of() : path.normalised());
        if (path != null) {
            for (List<String> reading : path.otherReadings()) {
                if (first(method, hostName, reading) != index) {
                    return Miss.AMBIGUOUS;
                }
            }
        }
        if (index < 0) {
            return Miss.NO_ROUTE;
        }
        int names = patterns.get(index).prefix.size();
        String forwarded = path != null && names > 0 && routes.get(index).stripPrefix() ? path.strip(names) : target;
        return forwarded == null ? Miss.AMBIGUOUS : new Match(index, forwarded);
    }

    private int first(String method, @Nullable String hostName, List<String> path) {
        for (int i = 0; i < patterns.size(); i++) {
            if (patterns.get(i).matches(method, hostName, path)) {
                return i;
            }
        }
        return -1;
    }

    /** Without the port or a final dot, and in lower case. */
    private static String hostName(String host) {
        int colon = host.lastIndexOf(':');
        int end = colon > host.lastIndexOf(']') ? colon : host.length();
        if (end > 0 && host.charAt(end - 1) == '.') {
            end--;
        }
        return host.substring(0, end).toLowerCase(Locale.ROOT);
    }
}
