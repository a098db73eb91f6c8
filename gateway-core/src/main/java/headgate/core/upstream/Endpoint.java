package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import headgate.core.tls.ClientTls;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Where and how to connect. Connections to the same Endpoint object are interchangeable. */
public final class Endpoint {
    private final InetSocketAddress address;
    private final String host;
    private final @Nullable ClientTls tls;

    /** Counted here because each I/O thread keeps idle connections of its own, and the bound is for all of them. */
    final AtomicInteger idleCount = new AtomicInteger();

    volatile PoolConfig.Idle idle;
    volatile boolean retired;

    Endpoint(InetSocketAddress address, String host, @Nullable ClientTls tls, PoolConfig.Idle idle) {
        this.address = address;
        this.host = host;
        this.tls = tls;
        this.idle = idle;
    }

    /** Already resolved, so connecting never waits for a name. */
    public InetSocketAddress address() {
        return address;
    }

    /** For an https server, a new client-mode engine that sends and verifies the server's name; otherwise null. */
    public @Nullable SSLEngine newSslEngine() {
        return tls == null ? null : tls.newEngine(host, address.getPort());
    }

    @Nullable
    ClientTls tls() {
        return tls;
    }
}
