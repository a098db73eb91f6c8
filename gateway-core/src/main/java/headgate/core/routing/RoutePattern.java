package headgate.core.routing;

import headgate.core.config.RouteConfig;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests that one route matches. */
public final class RoutePattern {
    private final @Nullable String host;
    private final Set<String> methods;
    final List<String> prefix;

    public RoutePattern(RouteConfig route) {
        this.host = route.host();
        this.methods = route.methods();
        // Clients send a path as the bytes of its UTF-8 form.
        String bytes = new String(route.path().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        this.prefix = new RawPath(bytes).normalised();
    }

    /** True if this matches every request that the other does, so that the other can never match after it. */
    public boolean covers(RoutePattern other) {
        boolean coversMethods = methods.isEmpty() || (!other.methods.isEmpty() && methods.containsAll(other.methods));
        return coversMethods && matchesHost(other.host) && matchesPath(other.prefix);
    }

    boolean needsHost() {
        return host != null;
    }

    boolean matches(String method, @Nullable String hostName, List<String> path) {
        return matchesPath(path) && matchesHost(hostName) && (methods.isEmpty() || methods.contains(method));
    }

    private boolean matchesHost(@Nullable String name) {
        if (host == null || name == null) {
            return host == null;
        }
        int suffix = host.length() - 1;
        return host.startsWith("*.")
                ? name.length() > suffix && name.regionMatches(name.length() - suffix, host, 1, suffix)
                : host.equals(name);
    }

    private boolean matchesPath(List<String> path) {
        for (int i = 0; i < prefix.size(); i++) {
            if (i == path.size() || !prefix.get(i).equals(path.get(i))) {
                return false;
            }
        }
        return true;
    }
}
