package headgate.core.metrics;

import headgate.core.config.Config;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counters of one configuration. Those of the next take over from them, so that no total falls. */
final class Meters {
    private final AccessLog accessLog;
    private final @Nullable Config config;

    /** By the names of route and pool. Calls that matched no route are under empty ones. */
    private final Map<List<String>, RouteMeters> routes;

    /** By pool, the calls of routes that no longer lead there. */
    private final Map<String, Counts> ofFormerRoutes;

    Meters(AccessLog accessLog) {
        this(accessLog, null, Map.of(List.of("", ""), new RouteMeters("", "", accessLog)), Map.of());
    }

    private Meters(
            AccessLog accessLog,
            @Nullable Config config,
            Map<List<String>, RouteMeters> routes,
            Map<String, Counts> ofFormerRoutes) {
        this.accessLog = accessLog;
        this.config = config;
        this.routes = routes;
        this.ofFormerRoutes = ofFormerRoutes;
    }

    Collection<RouteMeters> all() {
        return routes.values();
    }

    Map<String, Counts> countsByPool() {
        Map<String, Counts> counts = new HashMap<>(ofFormerRoutes);
        routes.forEach((names, meters) -> counts.merge(names.getLast(), meters.counts(), Counts::plus));
        return counts;
    }

    Map<String, Counts> countsByRoute() {
        Map<String, Counts> counts = new HashMap<>();
        routes.forEach((names, meters) -> counts.merge(names.getFirst(), meters.counts(), Counts::plus));
        return counts;
    }

    Successor successor(Config next) {
        return new Successor(next);
    }

    /** Gathers the next configuration's counters. Nothing changes until {@link #takeOver}. */
    final class Successor {
        final Renames renames;
        private final Config next;
        private final Map<List<String>, RouteMeters> nextRoutes = new HashMap<>();

        private Successor(Config next) {
            this.next = next;
            this.renames = config == null ? Renames.NONE : Renames.between(config, next);
            route("", "");
        }

        RouteMeters route(String route, String pool) {
            return nextRoutes.computeIfAbsent(List.of(route, pool), _ -> {
                RouteMeters kept = routes.get(List.of(renames.formerRoute(route), renames.formerPool(pool)));
                return kept != null ? kept : new RouteMeters(route, pool, accessLog);
            });
        }

        Meters takeOver() {
            Set<RouteMeters> kept = Set.copyOf(nextRoutes.values());
            Map<String, Counts> left = new HashMap<>(ofFormerRoutes);
            routes.forEach((names, meters) -> {
                if (!kept.contains(meters)) {
                    left.merge(names.getLast(), meters.counts(), Counts::plus);
                }
            });
            Map<String, Counts> carried = new HashMap<>();
            for (String pool : next.pools().keySet()) {
                carried.put(pool, left.getOrDefault(renames.formerPool(pool), Counts.NONE));
            }
            nextRoutes.forEach((names, meters) -> meters.rename(names.getFirst(), names.getLast()));
            return new Meters(accessLog, next, Map.copyOf(nextRoutes), carried);
        }
    }
}
