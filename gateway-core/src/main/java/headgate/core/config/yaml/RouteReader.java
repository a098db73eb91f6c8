package headgate.core.config.yaml;

import static headgate.limits.internal.yaml.Quantities.TIMEOUT;
import static headgate.limits.internal.yaml.Quantities.size;

import headgate.core.config.LimitConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.PoolWeights;
import headgate.core.config.RateLimitConfig;
import headgate.core.config.RouteConfig;
import headgate.core.config.Secret;
import headgate.core.routing.EarlierRoutes;
import headgate.limits.Priority;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Node;
import headgate.limits.internal.yaml.Section;
import headgate.limits.internal.yaml.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code routes}. */
final class RouteReader {
    private static final int MOST_ROUTES = 5000;
    private static final int MOST_POOLS = 100;
    private static final int LONGEST_MADE_NAME = 990;
    private static final Form<Integer> WEIGHT =
            new Form<>(text -> Form.between(0, 1_000_000).read(text.replaceFirst(" ?%$", "")), weight -> weight, false);
    private static final List<String> KEYS_FOR_POOLS =
            List.of("pool", "priority", "limit", "timeouts", "max-body", "compress", "request-headers");
    private static final List<String> USUAL_METHODS =
            List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    private final Map<String, PoolConfig> pools;
    private final LimitReader limits;
    private final Set<String> names = new HashSet<>();
    private final Map<String, Integer> timesUsed = new HashMap<>();
    private final EarlierRoutes earlier = new EarlierRoutes();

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
        List<String> hosts = unlessEmpty(route, "host", Addresses.ROUTE_HOST, "leave it out to match every host");
        String path = route.get("path", Words.ROUTE_PATH, "/");
        Set<String> methods = methods(route);
        if (hosts.size() == 1) {
            route.print("host", hosts.getFirst());
        }
        Map<String, Secret> headers = isSet(route, "headers") ? HeaderReader.matches(route) : Map.of();
        String chosenName = route.optional("name", Words.NAME);
        boolean answers = isSet(route, "redirect") || isSet(route, "respond");
        RouteConfig config = new RouteConfig(
                chosenName != null
                        ? chosenName
                        : route.get("name", Words.NAME, freeName(hosts, path, methods, headers.keySet())),
                hosts,
                path,
                methods,
                headers,
                unlessEmpty(route, "allow", Addresses.RANGE, "to refuse every client, write respond: {status: 403}"),
                rateLimit(route.optionalSection("rate-limit")),
                route.get("strip-prefix", Form.BOOLEAN, false),
                route.optional("replace-prefix", Words.NEW_PREFIX),
                AnswerReader.redirect(route),
                AnswerReader.respond(route),
                answers ? PoolWeights.NONE : pools(route),
                answers ? Priority.NORMAL : route.get("priority", Form.choice(Priority.class), Priority.NORMAL),
                limit(route.optionalSection("limit")),
                timeouts(route.optionalSection("timeouts")),
                route.optional("max-body", size(1, ConfigReader.LARGEST)),
                route.optional("compress", Form.BOOLEAN),
                HeaderReader.request(route),
                HeaderReader.response(route));
        checkKeysAgree(route, config, answers);
        warn(route, config);
        return config;
    }

    private static boolean isSet(Section route, String key) {
        if (route.has(key) && route.isBlank(key)) {
            route.error(key, key + " has nothing under it; give it its keys, or remove it");
        }
        return route.has(key);
    }

    /** An empty list would read as "all", which is the opposite of what it says. */
    private static <T> List<T> unlessEmpty(Section route, String key, Form<T> form, String fix) {
        if (!route.has(key)) {
            return List.of();
        }
        List<T> values = route.list(key, form).stream().distinct().toList();
        if (values.isEmpty() && !route.isFaulty(key)) {
            route.error(key, key + " is empty; " + fix);
        }
        return values;
    }

    private static void checkKeysAgree(Section route, RouteConfig config, boolean answers) {
        if (config.stripPrefix() && config.replacePrefix() != null) {
            route.error("replace-prefix", "replace-prefix cuts the path itself; remove strip-prefix");
        }
        if (route.has("redirect") && route.has("respond")) {
            route.error("respond", "a route has one answer; keep redirect or respond");
        }
        for (String key : KEYS_FOR_POOLS) {
            if (answers && route.has(key)) {
                route.error(key, "this route answers by itself, so " + key + " has no effect; remove it");
            }
        }
    }

    private void warn(Section route, RouteConfig config) {
        // After a mistake in one of these, the route would look wider than it was meant.
        boolean sound = Stream.of("host", "path", "methods").noneMatch(route::isFaulty);
        String first = sound ? earlier.add(config) : null;
        if (first != null) {
            route.warn(
                    "path",
                    "this route can never match, since " + Spelling.quote(first)
                            + " comes first and takes all its requests; move it above that one");
        }
        if (config.path().endsWith("/*")) {
            route.warn("path", "a path matches all that is below it, so a final /* only leaves out the path itself");
        }
        for (String name : config.pool().byName().keySet()) {
            PoolConfig pool = pools.get(name);
            if (config.priority() != Priority.NORMAL && pool != null && LimitReader.refusesWithoutQueue(pool.limit())) {
                route.warn(
                        "priority",
                        "priorities act on the queue, whose size is 0 in the pool " + Spelling.quote(name)
                                + "; set its limit's queue.size");
            }
        }
    }

    private static RouteConfig.@Nullable Timeouts timeouts(@Nullable Section timeouts) {
        if (timeouts == null) {
            return null;
        }
        return new RouteConfig.Timeouts(
                timeouts.optional("connect", TIMEOUT),
                timeouts.optional("response", TIMEOUT),
                timeouts.optional("stall", TIMEOUT));
    }

    private @Nullable RateLimitConfig rateLimit(@Nullable Section section) {
        return section == null ? null : RateLimitReader.read(section, limits);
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

    /** Leaves out the values of headers, which may be credentials. */
    private String freeName(List<String> hosts, String path, Set<String> methods, Set<String> headers) {
        String host = hosts.isEmpty() ? "" : hosts.getFirst();
        String whole = (String.join(",", methods) + " " + host + path + " " + String.join(",", headers)).strip();
        String stem = whole.length() > LONGEST_MADE_NAME
                ? whole.substring(0, LONGEST_MADE_NAME).strip()
                : whole;
        String name;
        do {
            int n = timesUsed.merge(stem, 1, Integer::sum);
            name = n == 1 ? stem : stem + " (" + n + ")";
        } while (!names.add(name));
        return name;
    }

    private PoolWeights pools(Section route) {
        if (route.hasSection("pool")) {
            return weights(route);
        }
        Form<String> known = Form.of(this::knownPool);
        String first = pools.keySet().stream().findFirst().orElse("");
        String name = pools.size() > 1 ? route.required("pool", known, first) : route.get("pool", known, first);
        return name == null ? PoolWeights.NONE : PoolWeights.only(name);
    }

    private PoolWeights weights(Section route) {
        Section section = route.section("pool");
        Map<String, Integer> weights = new LinkedHashMap<>();
        for (String name : section.keys()) {
            try {
                weights.put(knownPool(name), Objects.requireNonNullElse(section.required(name, WEIGHT, "10"), 1));
            } catch (IllegalArgumentException e) {
                section.error(name, Spelling.quote(name) + " " + e.getMessage());
                section.ignore(name);
                weights.put(name, 1);
            }
        }
        if (weights.size() > MOST_POOLS) {
            route.error("pool", "more than " + MOST_POOLS + " pools on one route");
        } else if (weights.values().stream().allMatch(weight -> weight == 0)) {
            route.error("pool", "no pool has a weight; give one more than 0, as in pool: {stable: 90, canary: 10}");
        }
        return new PoolWeights(weights);
    }

    private String knownPool(String name) {
        if (!pools.isEmpty() && !pools.containsKey(name)) {
            throw new IllegalArgumentException("is not a pool; " + Spelling.suggest(name, pools.keySet()));
        }
        return name;
    }
}
