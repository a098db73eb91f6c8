package headgate.core.call;

import headgate.core.config.PoolConfig;
import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.observe.CallObserver;
import headgate.core.upstream.ServerPool;
import org.jspecify.annotations.Nullable;

/** A route with one of its pools. It points straight at all that its calls need, so none is looked up by name. */
public record Route(
        RouteConfig config,
        @Nullable RequestLimit ownLimit,
        RequestLimit poolLimit,
        PoolConfig pool,
        PoolConfig.Timeouts timeouts,
        ServerPool servers,
        CallObserver observer) {
    /** A client's Content-Type alone earns none of gRPC's exemptions: the pool must be able to serve it. */
    boolean carriesGrpc(ClientRequest request) {
        return request.isGrpc() && pool.protocol() == PoolConfig.ServerProtocol.HTTP2;
    }
}
