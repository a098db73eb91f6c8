package headgate.core.upstream;

import headgate.core.concurrent.Quota;
import headgate.core.config.PoolConfig;
import headgate.core.http.WireLimits;
import headgate.core.tls.ClientTls;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Where and how to connect. Connections to the same Endpoint object are interchangeable, and no others are. */
public final class Endpoint {
    /** How long before the end of a server's keep-alive timeout its connections are given up. */
    private static final long KEEP_ALIVE_MARGIN_NANOS = Duration.ofSeconds(1).toNanos();

    private static final long CROWDED_IDLE_NANOS = Duration.ofSeconds(1).toNanos();

    private final SocketAddress address;
    private final String host;
    private final @Nullable ClientTls tls;
    private final boolean http2;

    private final IdleBudget budget;

    /** This endpoint, or the one of which it is a private copy. It holds the settings of both. */
    private final Endpoint shared;

    /** Counted here because each I/O thread keeps idle connections of its own, and the bound is for all of them. */
    final Quota idleCount = new Quota(IdleBudget.SHARE);

    /** The bound on streams of the last HTTP/2 connection, which a new one assumes until it is told its own. */
    volatile int lastMaxStreams = WireLimits.MAX_STREAMS;

    volatile PoolConfig.Idle idle;
    private volatile long keepAliveNanos = Long.MAX_VALUE;
    private volatile boolean retired;

    Endpoint(SocketAddress address, String host, @Nullable ClientTls tls, PoolConfig pool, IdleBudget budget) {
        this.budget = budget;
        this.address = address;
        this.host = host;
        this.tls = tls;
        this.http2 = pool.protocol() == PoolConfig.ServerProtocol.HTTP2;
        this.idle = pool.idle();
        this.shared = this;
    }

    private Endpoint(Endpoint shared) {
        this.address = shared.address;
        this.host = shared.host;
        this.tls = shared.tls;
        this.http2 = shared.http2;
        this.idle = shared.idle;
        this.budget = shared.budget;
        this.shared = shared;
    }

    /** The same server, with connections that nobody else gets. {@link #retire} closes them. */
    public Endpoint privateCopy() {
        return new Endpoint(shared);
    }

    /** This endpoint, or the one of which it is a private copy. */
    public Endpoint shared() {
        return shared;
    }

    /** A Unix socket, or an address that is already resolved, so that connecting never waits for a name. */
    public SocketAddress address() {
        return address;
    }

    /** For an https server, a new client-mode engine that sends and verifies the server's name; otherwise null. */
    public @Nullable SSLEngine newSslEngine() {
        return tls == null ? null : tls.newEngine(host, ((InetSocketAddress) address).getPort(), http2);
    }

    public boolean isUnix() {
        return address instanceof UnixDomainSocketAddress;
    }

    public boolean isHttp2() {
        return http2;
    }

    public String scheme() {
        return tls == null ? "http" : "https";
    }

    @Nullable
    ClientTls tls() {
        return tls;
    }

    /** Notes the timeout of a response's {@code Keep-Alive} field. */
    public void closesIdleAfter(int seconds) {
        long nanos = seconds * 1_000_000_000L;
        long usable = Math.max(nanos / 2, nanos - KEEP_ALIVE_MARGIN_NANOS);
        if (shared.keepAliveNanos != usable) {
            shared.keepAliveNanos = usable;
        }
    }

    /** From now on none of its connections is kept. */
    public void retire() {
        retired = true;
    }

    public boolean isRetired() {
        return retired || shared.retired;
    }

    /** Counts one more idle connection, or returns false if it is not wanted. */
    boolean tryKeep() {
        if (idleNanos() <= 0) {
            return false;
        }
        // Closing would lose the login. It uses the second descriptor that is reserved for its client.
        if (shared != this && idleCount.used() == 0) {
            idleCount.take(1);
            budget.count.take(1);
            return true;
        }
        if (!idleCount.tryTake(1, shared.idle.max())) {
            return false;
        }
        if (budget.tryKeep()) {
            return true;
        }
        idleCount.giveBack(1);
        return false;
    }

    void noLongerIdle() {
        idleCount.giveBack(1);
        budget.count.giveBack(1);
    }

    /**
     * True if a connection that has idled so long must be closed. When the idle budget is full, that happens sooner.
     */
    boolean expires(long idledNanos) {
        int room = shared == this ? budget.room() : Integer.MAX_VALUE;
        return idledNanos >= idleNanos() || room < 0 || (room == 0 && idledNanos >= CROWDED_IDLE_NANOS);
    }

    /** How long a connection may idle and still be used. */
    long idleNanos() {
        return isRetired() ? 0 : Math.min(shared.idle.timeout().toNanos(), shared.keepAliveNanos);
    }
}
