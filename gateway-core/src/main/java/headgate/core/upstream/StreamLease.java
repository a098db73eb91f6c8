package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The right to open one stream to a server, within the server's bound on streams. */
public final class StreamLease<W extends Http2Wire> implements AutoCloseable {
    final Endpoint endpoint;
    final PoolConfig.Timeouts timeouts;
    private final Http2Connections<W> pool;
    private final CompletableFuture<W> ready = new CompletableFuture<>();

    /** It changes if a new connection turns out to allow fewer streams than wait for it. */
    volatile @Nullable Http2Connection<W> connection;

    volatile boolean reused;

    /** Guarded by the pool. */
    boolean closed;

    StreamLease(Http2Connections<W> pool, Endpoint endpoint, PoolConfig.Timeouts timeouts) {
        this.pool = pool;
        this.endpoint = endpoint;
        this.timeouts = timeouts;
    }

    /**
     * Gives the wire on which to open the stream, or fails with why there is none. It is done already, or is completed
     * by the thread that reports on the connection or ticks the pool.
     */
    public CompletableFuture<W> ready() {
        return ready;
    }

    /** True if the connection was open before this lease. */
    public boolean reused() {
        return reused;
    }

    /** Call it once the stream is closed both ways or reset, or will not be opened. Safe to repeat. */
    @Override
    public void close() {
        pool.release(this);
    }

    /** For the core: the server sent a head or data on this stream. */
    public void heard() {
        Http2Connection<W> on = connection;
        if (on != null) {
            on.pings.heard();
        }
    }

    /** For the core: true for the first of the calls that the loss of one connection fails. */
    public boolean isFirstToLoseConnection() {
        Http2Connection<W> on = connection;
        return on == null || !on.blamed.getAndSet(true);
    }

    /** For the core: true if the server retired the connection after taking other streams on it. */
    public boolean wasRetiredInOrder() {
        Http2Connection<W> on = connection;
        return on != null && on.retiredInOrder;
    }
}
