package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The HTTP/2 connections to servers, of one I/O thread or of a whole engine. It decides when to open, share, ping and
 * close them. The oldest with room is used first, so that the surplus after a burst expires.
 */
public final class Http2Connections<W extends Http2Wire> implements AutoCloseable {
    private final Map<Endpoint, List<Http2Connection<W>>> open = new HashMap<>();
    private final LongSupplier clock;
    private final Function<Http2Connection<W>, W> wires;

    /** Takes what makes a wire for each new connection. That must do no I/O, and report nothing yet. */
    public Http2Connections(LongSupplier nanoTime, Function<Http2Connection<W>, W> wires) {
        this.clock = nanoTime;
        this.wires = wires;
    }

    /** For the core. An engine asks the step that it is carrying out. */
    public StreamLease<W> lease(Endpoint endpoint, PoolConfig.Timeouts timeouts) {
        StreamLease<W> lease = new StreamLease<>(this, endpoint, timeouts);
        change(after -> place(lease, after));
        return lease;
    }

    /** Ends connects that are late, sends pings, and closes what is idle or dead. Call it a few times a second. */
    public void tick() {
        change(after -> {
            long now = now();
            all().forEach(connection -> connection.tick(now, after));
        });
    }

    @Override
    public void close() {
        change(after -> all().forEach(connection -> connection.close(after)));
    }

    /** Makes a change under the lock, and then runs what it has left to do. */
    void change(Consumer<List<Runnable>> change) {
        List<Runnable> after = new ArrayList<>(1);
        synchronized (this) {
            change.accept(after);
        }
        after.forEach(Runnable::run);
    }

    void place(StreamLease<W> lease, List<Runnable> after) {
        List<Http2Connection<W>> connections = open.computeIfAbsent(lease.endpoint, _ -> new ArrayList<>());
        for (Http2Connection<W> connection : connections) {
            if (connection.hasRoom()) {
                connection.take(lease, after);
                return;
            }
        }
        Http2Connection<W> connection = new Http2Connection<>(this, lease, wires, now());
        connections.add(connection);
        connection.take(lease, after);
        after.add(connection.wire::dial);
    }

    void release(StreamLease<W> lease) {
        change(after -> {
            Http2Connection<W> connection = lease.connection;
            if (!lease.closed && connection != null) {
                lease.closed = true;
                connection.release(lease, after);
            }
        });
    }

    void forget(Http2Connection<W> connection) {
        open.computeIfPresent(connection.endpoint(), (_, connections) -> {
            connections.remove(connection);
            return connections.isEmpty() ? null : connections;
        });
    }

    long now() {
        return clock.getAsLong();
    }

    private List<Http2Connection<W>> all() {
        return open.values().stream().flatMap(List::stream).toList();
    }
}
