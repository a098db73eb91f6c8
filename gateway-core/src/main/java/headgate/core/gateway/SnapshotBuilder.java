package headgate.core.gateway;

import static java.util.Objects.requireNonNull;

import headgate.core.call.MessageEdits;
import headgate.core.call.MostRefused;
import headgate.core.call.OwnDelay;
import headgate.core.call.RateLimit;
import headgate.core.call.RequestLimit;
import headgate.core.call.Route;
import headgate.core.call.RouteRules;
import headgate.core.call.Snapshot;
import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.LimitConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.http.ErrorPage;
import headgate.core.observe.Observers;
import headgate.core.rate.Buckets;
import headgate.core.routing.Router;
import headgate.core.upstream.IdleBudget;
import headgate.core.upstream.ServerPool;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.internal.fleet.RateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Makes the next snapshot in two steps: the constructor does all that can fail, and {@link #apply} all that changes.
 */
final class SnapshotBuilder {
    private final Config config;
    private final Dependencies dependencies;
    private final OwnDelay ownDelay;
    private final Map<String, ServerPool> poolsBefore;
    private final Map<String, RequestLimit> limitsBefore;
    private final Map<ServerPool, ServerPool.Update> updates = new LinkedHashMap<>();
    private final Map<String, RequestLimit> limits = new HashMap<>();
    private final Map<String, RateLimit> ratesBefore = new HashMap<>();
    private @Nullable Buckets buckets;
    private final Router router;
    private final @Nullable ErrorPage errorPage;
    private final Observers.Prepared observers;

    SnapshotBuilder(
            Config config,
            @Nullable Snapshot before,
            Dependencies dependencies,
            IdleBudget idleBudget,
            OwnDelay ownDelay)
            throws ConfigException {
        this.config = config;
        this.dependencies = dependencies;
        this.ownDelay = ownDelay;
        this.poolsBefore = before == null ? Map.of() : before.pools();
        this.limitsBefore = before == null ? Map.of() : before.limits();
        for (PoolConfig pool : config.pools().values()) {
            ServerPool servers = poolsBefore.get(pool.name());
            if (servers == null) {
                servers = new ServerPool(
                        pool, dependencies.nanoTime(), dependencies.names(), idleBudget, SnapshotBuilder::random);
            }
            updates.put(servers, servers.prepare(pool));
        }
        for (RouteRules route : before == null ? List.<RouteRules>of() : before.routes()) {
            RateLimit rate = route.rateLimit();
            if (rate != null) {
                ratesBefore.put(route.config().name(), rate);
                buckets = rate.buckets();
            }
        }
        this.router = new Router(config.routes());
        this.errorPage = ErrorPage.read(config.errorPage());
        // Last, since it is the one thing that would have to be undone.
        this.observers = dependencies.observers().prepare(config);
    }

    /** The pools whose certificate files hold something new. */
    List<String> poolsWithNewTls() {
        return updates.values().stream()
                .filter(ServerPool.Update::tlsChanged)
                .map(update -> update.config().name())
                .toList();
    }

    Snapshot apply() {
        Map<String, ServerPool> pools = new LinkedHashMap<>();
        Map<String, RequestLimit> poolLimits = new HashMap<>();
        updates.forEach((servers, update) -> {
            PoolConfig pool = update.config();
            servers.apply(update);
            pools.put(pool.name(), servers);
            RequestLimit limit = requestLimit(
                    Snapshot.poolLimiter(pool.name()),
                    pool.limit(),
                    servers.cap().poolSpec());
            servers.cap().govern(limit.limiter());
            poolLimits.put(pool.name(), limit);
        });
        MessageEdits edits = MessageEdits.NONE.then(config.requestHeaders(), config.responseHeaders());
        List<RouteRules> routes = config.routes().stream()
                .map(route -> rules(route, edits, pools, poolLimits))
                .toList();
        Snapshot next = new Snapshot(
                config, router, routes, edits, errorPage, observers.unrouted(), observers.tracer(), pools, limits);
        observers.apply();
        return next;
    }

    private RouteRules rules(
            RouteConfig route,
            MessageEdits edits,
            Map<String, ServerPool> pools,
            Map<String, RequestLimit> poolLimits) {
        RequestLimit own = route.limit() == null
                ? null
                : requestLimit(
                        Snapshot.routeLimiter(route.name()),
                        route.limit(),
                        route.limit().spec());
        List<Route> withPools = new ArrayList<>();
        for (String name : route.pool().byName().keySet()) {
            PoolConfig pool = requireNonNull(config.pools().get(name));
            withPools.add(new Route(
                    route,
                    own,
                    requireNonNull(poolLimits.get(name)),
                    pool,
                    route.timeoutsAt(pool),
                    requireNonNull(pools.get(name)),
                    observers.route(route.name(), name)));
        }
        return new RouteRules(
                route,
                edits,
                rateLimit(route),
                withPools,
                observers.route(route.name(), route.pool().first()));
    }

    private @Nullable RateLimit rateLimit(RouteConfig route) {
        if (route.rateLimit() == null) {
            return null;
        }
        if (buckets == null) {
            buckets = new Buckets(
                    dependencies.nanoTime(), dependencies.store() instanceof RateStore store ? store : null);
        }
        return new RateLimit(route.name(), route.rateLimit(), buckets, ratesBefore.get(route.name()));
    }

    /** Ends what only the snapshot before had. Call it once new calls get the next one. */
    void retireRest() {
        poolsBefore.values().stream().filter(pool -> !updates.containsKey(pool)).forEach(ServerPool::retire);
        limitsBefore.forEach((name, limit) -> {
            if (!limits.containsKey(name)) {
                limit.limiter().close();
            }
        });
    }

    /** A name keeps its limiter, so that permits from before the reload still count against the limit after it. */
    private RequestLimit requestLimit(String name, LimitConfig config, LimitSpec spec) {
        RequestLimit before = limitsBefore.get(name);
        Limiter limiter;
        if (before == null) {
            limiter = Limiter.builder(spec)
                    .name(name)
                    .clock(dependencies.nanoTime())
                    .ownDelay(ownDelay::peakNanos)
                    .store(dependencies.store())
                    .build();
        } else {
            limiter = before.limiter();
            limiter.reconfigure(spec);
        }
        boolean sameKeys = before != null && before.config().fairBy().equals(config.fairBy());
        RequestLimit limit = new RequestLimit(
                limiter, config, sameKeys ? requireNonNull(before).mostRefused() : new MostRefused());
        limits.put(name, limit);
        return limit;
    }

    private static double random() {
        return ThreadLocalRandom.current().nextDouble();
    }
}
