package headgate.core.metrics;

import static java.util.stream.Collectors.toMap;

import headgate.core.config.Config;
import headgate.core.config.RouteConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The pools and routes that a reload gives new names, each as new name to old. A pool is known by its servers, and a
 * route by the requests that it matches.
 */
record Renames(Map<String, String> pools, Map<String, String> routes) {
    static final Renames NONE = new Renames(Map.of(), Map.of());

    static Renames between(Config before, Config after) {
        return new Renames(
                match(before.pools(), after.pools(), pool -> Set.copyOf(pool.servers())),
                match(
                        routesOf(before),
                        routesOf(after),
                        route -> List.of(route.host(), route.path(), route.methods(), route.headers())));
    }

    String formerPool(String name) {
        return pools.getOrDefault(name, name);
    }

    String formerRoute(String name) {
        return routes.getOrDefault(name, name);
    }

    private static Map<String, RouteConfig> routesOf(Config config) {
        return config.routes().stream().collect(toMap(RouteConfig::name, route -> route));
    }

    private static <T> Map<String, String> match(
            Map<String, T> before, Map<String, T> after, Function<T, Object> identity) {
        Map<Object, String> gone = new HashMap<>();
        before.forEach((name, each) -> {
            if (!after.containsKey(name)) {
                gone.putIfAbsent(identity.apply(each), name);
            }
        });
        Map<String, String> renamed = new HashMap<>();
        after.forEach((name, each) -> {
            String former = before.containsKey(name) ? null : gone.remove(identity.apply(each));
            if (former != null) {
                renamed.put(name, former);
            }
        });
        return renamed;
    }
}
