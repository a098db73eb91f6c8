package headgate.core.call;

import headgate.core.config.Config;
import headgate.core.http.ErrorPage;
import headgate.core.observe.CallObserver;
import headgate.core.observe.CallTracer;
import headgate.core.routing.Router;
import headgate.core.upstream.ServerPool;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One configuration, compiled. A call keeps the snapshot that it began with. The pools and limiters in it are the same
 * objects as in the snapshot before, wherever the name is the same.
 */
public record Snapshot(
        Config config,
        Router router,
        List<RouteRules> routes,
        MessageEdits edits,
        @Nullable ErrorPage errorPage,
        CallObserver unrouted,
        CallTracer tracer,
        Map<String, ServerPool> pools,
        Map<String, RequestLimit> limits) {
    public static String poolLimiter(String pool) {
        return "pool:" + pool;
    }

    public static String routeLimiter(String route) {
        return "route:" + route;
    }
}
