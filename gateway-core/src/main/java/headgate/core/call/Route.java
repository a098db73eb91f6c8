package headgate.core.call;

import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.observe.CallObserver;
import headgate.core.upstream.ServerPool;
import org.jspecify.annotations.Nullable;

/** A route that points straight at everything its calls need, so that none is looked up by name. */
public record Route(
        RouteConfig config,
        @Nullable RequestLimit ownLimit,
        RequestLimit poolLimit,
        PoolConfig pool,
        ServerPool servers,
        CallObserver observer) {}
