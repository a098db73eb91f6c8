package headgate.core.call;

import headgate.core.http.Peer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One client's socket, as counted against {@code clients.max-connections}. */
public final class ClientConnection {
    final Peer peer;

    /** Accepted only to be told that there are too many. */
    final boolean surplus;

    final ServerLogins logins = new ServerLogins();

    private final AtomicInteger count;
    private final AtomicBoolean closed = new AtomicBoolean();

    ClientConnection(Peer peer, boolean surplus, AtomicInteger count) {
        this.peer = peer;
        this.surplus = surplus;
        this.count = count;
    }

    /** Call it when the socket closes. Safe to repeat, and from any thread. */
    public void close() {
        if (closed.compareAndSet(false, true)) {
            count.decrementAndGet();
            logins.close();
        }
    }
}
