package headgate.core;

import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.upstream.ServerPool;
import org.jspecify.annotations.Nullable;

/** A route that points straight at everything its calls need, so that none is looked up by name. */
record Route(
        RouteConfig config,
        @Nullable Gate ownGate,
        Gate poolGate,
        PoolConfig pool,
        ServerPool servers,
        CallObserver observer) {}
