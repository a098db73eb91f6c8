package headgate.core.config.yaml;

import headgate.core.config.LimitConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.routing.RoutePattern;
import headgate.limits.Priority;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Node;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads {@code routes}. */
final class RouteReader {
    private static final int MOST_ROUTES = 5000;
    private static final List<String> USUAL_METHODS =
            List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    private final Map<String, PoolConfig> pools;
    private final LimitReader limits;
    private final Set<String> names = new HashSet<>();
    private final List<Earlier> earlier = new ArrayList<>();

    private record Earlier(String name, RoutePattern pattern) {}

    RouteReader(Map<String, PoolConfig> pools, LimitReader limits) {
        this.pools = pools;
        this.limits = limits;
    }

    List<RouteConfig> read(Section root) {
        List<Section> sections = root.sections("routes");
        if (sections.isEmpty() && pools.size() == 1) {
            root.override("routes", new Node.Keys(root.placeOf("routes"), Map.of()));
            sections = root.sections("routes");
        } else if (sections.isEmpty() && pools.size() > 1) {
            String message =
                    "with several pools, routes must say which gets what, as in routes: [{path: /, pool: NAME}]";
            if (root.has("routes")) {
                root.error("routes", message);
            }
            root.require("routes", message);
        } else if (sections.size() > MOST_ROUTES) {
            root.error("routes", "more than " + MOST_ROUTES + " routes");
        }
        // Chosen names go first, so that no made-up name takes one.
        for (Section route : sections) {
            route.print("name", ""); // Keeps its place at the top until it is known.
            String name = route.optional("name", Words.NAME);
            if (name != null && !names.add(name)) {
                route.error("name", "another route is already named " + Spelling.quote(name));
            }
        }
        return sections.stream().map(this::route).toList();
    }

    private RouteConfig route(Section route) {
        String host = route.optional("host", Addresses.ROUTE_HOST);
        String path = route.get("path", Words.ROUTE_PATH, "/");
        Set<String> methods = methods(route);
        String chosenName = route.optional("name", Words.NAME);
        RouteConfig config = new RouteConfig(
                chosenName != null ? chosenName : route.get("name", Words.NAME, freeName(host, path, methods)),
                host,
                path,
                methods,
                route.get("strip-prefix", Form.BOOLEAN, false),
                Objects.requireNonNullElse(pool(route), ""),
                route.get("priority", Form.choice(Priority.class), Priority.NORMAL),
                limit(route.optionalSection("limit")));
        warnIfCovered(route, config);
        PoolConfig pool = pools.get(config.pool());
        if (config.priority() != Priority.NORMAL && pool != null && LimitReader.refusesWithoutQueue(pool.limit())) {
            route.warn(
                    "priority",
                    "priorities act on the queue, whose size is 0 in the pool " + Spelling.quote(pool.name())
                            + "; set its limit's queue.size");
        }
        return config;
    }

    private @Nullable LimitConfig limit(@Nullable Section limit) {
        return limit == null ? null : limits.readForRoute(limit);
    }

    private static Set<String> methods(Section route) {
        Set<String> methods = new TreeSet<>(route.list("methods", Words.METHOD));
        for (String method : methods) {
            String usual = Spelling.nearest(method, USUAL_METHODS);
            if (usual != null && !usual.equals(method)) {
                route.warn("methods", Spelling.quote(method) + " is no usual method; did you mean '" + usual + "'?");
            }
        }
        return methods;
    }

    private String freeName(@Nullable String host, String path, Set<String> methods) {
        String stem = (String.join(",", methods) + " " + Objects.requireNonNullElse(host, "") + path).strip();
        String name = stem;
        for (int n = 2; !names.add(name); n++) {
            name = stem + " (" + n + ")";
        }
        return name;
    }

    private @Nullable String pool(Section route) {
        Form<String> known = Form.of(name -> {
            if (!pools.isEmpty() && !pools.containsKey(name)) {
                throw new IllegalArgumentException("is not a pool; " + Spelling.suggest(name, pools.keySet()));
            }
            return name;
        });
        String first = pools.keySet().stream().findFirst().orElse("");
        return pools.size() > 1 ? route.required("pool", known, first) : route.get("pool", known, first);
    }

    private void warnIfCovered(Section route, RouteConfig config) {
        RoutePattern pattern = new RoutePattern(config);
        for (Earlier other : earlier) {
            if (other.pattern().covers(pattern)) {
                route.warn(
                        "path",
                        "this route can never match, since " + Spelling.quote(other.name())
                                + " comes first and takes all its requests; move it above that one");
                return;
            }
        }
        if (earlier.size() < MOST_ROUTES) {
            earlier.add(new Earlier(config.name(), pattern));
        }
    }
}
