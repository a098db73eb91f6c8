package headgate.loom;

import headgate.core.upstream.IdleConnections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.xnio.XnioIoThread;

/**
 * One I/O thread and its sockets. A call's server connection is on the same loop as its client.
 *
 * <p>Timeouts are deadlines that a periodic sweep looks at, so a request sets no timer.
 */
final class Loop {
    private static final long SWEEP_MILLIS = 100;

    /** A deadline further off than this is sure to meet a sweep before it is due. */
    static final long HORIZON_NANOS = TimeUnit.MILLISECONDS.toNanos(4 * SWEEP_MILLIS);

    /** What a socket is used for. Its methods run on the loop's thread. */
    interface Owner {
        void sweep(long now);

        /** The port takes no new connections from now on. */
        default void drain() {}

        default void closed() {}
    }

    final IdleConnections<ServerConnection> idle = new IdleConnections<>(System::nanoTime);

    /** Large enough for a TLS record. */
    final BufferPool buffers = new BufferPool(Inlet.CAPACITY);

    final Handoff handoff = new Handoff(this);

    private final XnioIoThread thread;
    private final Set<Link> links = new HashSet<>();
    private boolean draining;

    Loop(XnioIoThread thread) {
        this.thread = thread;
        sweepLater();
    }

    XnioIoThread thread() {
        return thread;
    }

    boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Runs the task on this loop's thread. Returns false if the port has closed, and all its sockets with it. */
    boolean execute(Runnable task) {
        try {
            thread.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    void add(Link link) {
        links.add(link);
    }

    void remove(Link link) {
        links.remove(link);
    }

    void drain() {
        draining = true;
        sweep();
    }

    /** Cuts every connection, which wakes every call. */
    void closeAll() {
        for (Link link : List.copyOf(links)) {
            link.closed();
        }
    }

    private void sweepLater() {
        try {
            thread.executeAfter(
                    () -> {
                        sweepLater();
                        sweep();
                    },
                    SWEEP_MILLIS,
                    TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException portClosed) {
            // No socket is left to look at.
        }
    }

    private void sweep() {
        long now = System.nanoTime();
        for (Link link : links.toArray(Link[]::new)) {
            link.sweep(now, draining);
        }
        idle.takeExpired().forEach(ServerConnection::close);
    }
}
