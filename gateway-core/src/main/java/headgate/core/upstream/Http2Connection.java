package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import headgate.core.http.WireLimits;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the core knows of one HTTP/2 connection to a server. Its public methods are the engine's reports, from any
 * thread. The rest runs under the lock of its {@link Http2Connections}, and leaves calls to the engine for afterwards.
 */
public final class Http2Connection<W extends Http2Wire> {
    /** A client has 2^30 stream identifiers. */
    private static final int MAX_LEASES = 1_000_000_000;

    private enum Stage {
        DIALING,
        AWAITING_SETTINGS,
        READY,
        CLOSED
    }

    final W wire;
    final Pings pings;
    final AtomicBoolean blamed = new AtomicBoolean();
    volatile boolean retiredInOrder;

    private final Http2Connections<W> pool;
    private final Endpoint endpoint;
    private final PoolConfig.Timeouts timeouts;
    private final SequencedSet<StreamLease<W>> waiting = new LinkedHashSet<>();
    private Stage stage = Stage.DIALING;
    private long stageSince;
    private int maxStreams;
    private int streams;
    private int leases;
    private boolean goingAway;
    private boolean idle;
    private long idleSince;

    Http2Connection(Http2Connections<W> pool, StreamLease<W> first, Function<Http2Connection<W>, W> wires, long now) {
        this.pool = pool;
        this.endpoint = first.endpoint;
        this.timeouts = first.timeouts;
        this.maxStreams = endpoint.lastMaxStreams;
        this.stageSince = now;
        this.pings = new Pings(now);
        this.wire = wires.apply(this);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /**
     * The socket is connected, and any TLS handshake is done.
     *
     * @param applicationProtocol what ALPN chose; it is not read without TLS
     */
    public void opened(@Nullable String applicationProtocol) {
        pool.change(after -> {
            if (stage != Stage.DIALING) {
                return;
            }
            if (endpoint.tls() != null && !"h2".equals(applicationProtocol)) {
                end(new WrongProtocolException("it did not choose h2 in the TLS handshake"), after);
            } else {
                stage = Stage.AWAITING_SETTINGS;
                stageSince = pool.now();
            }
        });
    }

    /**
     * The server's first SETTINGS have been applied, or later ones that change its bound on streams.
     *
     * @param maxConcurrentStreams the bound now in force, or -1 if the server has set none
     */
    public void settings(long maxConcurrentStreams) {
        pool.change(after -> {
            if (stage == Stage.CLOSED) {
                return;
            }
            // If the server allows no stream, try one anyway: it is refused, and the call can then go elsewhere.
            maxStreams = maxConcurrentStreams < 0
                    ? WireLimits.MAX_STREAMS
                    : Math.clamp(maxConcurrentStreams, 1, WireLimits.MAX_STREAMS);
            endpoint.lastMaxStreams = maxStreams;
            stage = Stage.READY;
            int kept = 0;
            for (StreamLease<W> lease : takeWaiting()) {
                if (kept++ < maxStreams) {
                    after.add(() -> lease.ready().complete(wire));
                } else {
                    streams--;
                    pool.place(lease, after);
                }
            }
            restIfUnused(after);
        });
    }

    /** The server sent GOAWAY. Report it before failing the streams above {@code lastStreamId}. */
    public void goAway(int lastStreamId) {
        pool.change(after -> {
            goingAway = true;
            retiredInOrder = lastStreamId > 0;
            if (stage == Stage.READY && streams == 0) {
                close(after);
            }
        });
    }

    public void pingAnswered() {
        pool.change(_ -> pings.answered());
    }

    /** Connecting failed, or the connection has ended in any way. Report it before failing its streams. */
    public void closed(@Nullable Throwable cause) {
        pool.change(after -> {
            if (stage == Stage.AWAITING_SETTINGS) {
                end(new WrongProtocolException("it closed, or sent something other than SETTINGS"), after);
            } else {
                end(cause == null ? new IOException("the connection closed") : cause, after);
            }
        });
    }

    boolean hasRoom() {
        return !goingAway && streams < maxStreams;
    }

    void take(StreamLease<W> lease, List<Runnable> after) {
        stopIdling();
        streams++;
        goingAway |= ++leases >= MAX_LEASES;
        lease.connection = this;
        lease.reused = stage == Stage.READY;
        if (stage == Stage.READY) {
            after.add(() -> lease.ready().complete(wire));
        } else {
            waiting.add(lease);
        }
    }

    void release(StreamLease<W> lease, List<Runnable> after) {
        waiting.remove(lease);
        streams--;
        restIfUnused(after);
    }

    void tick(long now, List<Runnable> after) {
        switch (stage) {
            case DIALING -> endIfLate(now, timeouts.connect().toNanos(), after);
            // The kernel accepts for a server that is busy or still starting, so this takes as long as an answer may.
            case AWAITING_SETTINGS -> endIfLate(now, timeouts.response().toNanos(), after);
            case READY -> {
                Pings.Due due = pings.due(streams > 0, now);
                if (due == Pings.Due.GIVE_UP || (idle && endpoint.expires(now - idleSince))) {
                    close(after);
                } else if (due == Pings.Due.PING) {
                    after.add(wire::ping);
                }
            }
            case CLOSED -> {}
        }
    }

    void close(List<Runnable> after) {
        end(new IOException("the gateway closed the connection"), after);
    }

    private void endIfLate(long now, long allowedNanos, List<Runnable> after) {
        if (now - stageSince >= allowedNanos) {
            end(new SocketTimeoutException("no HTTP/2 connection in time"), after);
        }
    }

    private void restIfUnused(List<Runnable> after) {
        if (streams > 0 || stage != Stage.READY || idle) {
            return;
        }
        idle = !goingAway && endpoint.tryKeep();
        idleSince = pool.now();
        if (!idle) {
            close(after);
        }
    }

    private void stopIdling() {
        if (idle) {
            idle = false;
            endpoint.noLongerIdle();
        }
    }

    private void end(Throwable cause, List<Runnable> after) {
        if (stage == Stage.CLOSED) {
            return;
        }
        stage = Stage.CLOSED;
        stopIdling();
        pool.forget(this);
        after.add(wire::close);
        takeWaiting().forEach(lease -> after.add(() -> lease.ready().completeExceptionally(cause)));
    }

    private List<StreamLease<W>> takeWaiting() {
        List<StreamLease<W>> taken = new ArrayList<>(waiting);
        waiting.clear();
        return taken;
    }
}
