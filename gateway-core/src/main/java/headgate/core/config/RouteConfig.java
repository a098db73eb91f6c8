package headgate.core.config;

import headgate.limits.Priority;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which requests go to which pool.
 *
 * @param host in lower case, with no port; may start with {@code *.}
 * @param path as written; starts with a slash
 * @param methods in upper case; empty for all
 */
public record RouteConfig(
        String name,
        @Nullable String host,
        String path,
        Set<String> methods,
        boolean stripPrefix,
        String pool,
        Priority priority,
        @Nullable LimitConfig limit) {

    public RouteConfig {
        methods = Set.copyOf(methods);
    }
}
