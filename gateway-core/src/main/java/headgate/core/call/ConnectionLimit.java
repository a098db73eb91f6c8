package headgate.core.call;

import headgate.core.call.MemoryBudget.Use;
import headgate.core.http.Peer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Bounds connections: those of clients by the file, descriptors and memory, and idle ones by what is left. */
public final class ConnectionLimit {
    /** The memory of an idle connection. TLS adds its session and record buffers, and HTTP/2 its tables. */
    static final int PLAIN_BYTES = 4 << 10;

    static final int TLS_BYTES = 24 << 10;
    static final int HTTP2_BYTES = 16 << 10;

    /** Connections past the limit that are kept long enough to get a 503. Further ones are just closed. */
    private static final int MAX_SURPLUS = 1024;

    /** For the admin port, health checks and reading the file again. */
    private static final int RESERVED_DESCRIPTORS = 48;

    private final Traffic traffic;
    private final AtomicInteger served = new AtomicInteger();
    private final AtomicInteger surplus = new AtomicInteger();
    private volatile int descriptors = Integer.MAX_VALUE;
    private volatile int maxSurplus = MAX_SURPLUS;

    public ConnectionLimit(Traffic traffic) {
        this.traffic = traffic;
    }

    public void fitTo(long freeDescriptors) {
        descriptors = Math.clamp(freeDescriptors - RESERVED_DESCRIPTORS, 0, Integer.MAX_VALUE);
        maxSurplus = Math.clamp(descriptors / 8, 1, MAX_SURPLUS);
    }

    /** How many clients the descriptors allow, leaving each a second one for its server. */
    public int descriptorsAllow() {
        return Math.max(1, (descriptors - maxSurplus) / 2);
    }

    /** How many clients memory allows, leaving half of its budget for their requests. */
    public int memoryAllows(boolean secure) {
        return Math.clamp(traffic.memory().max() / 2 / bytes(secure), 1, Integer.MAX_VALUE);
    }

    /**
     * How many idle connections to servers may be kept now. Each client may want a new connection at any moment, and
     * new clients may come faster than idle connections are closed.
     */
    public int idleAllowed() {
        int clients = served.get();
        long spare = (long) descriptors - surplus.get() - clients - Math.max(clients, traffic.calls());
        return Math.clamp(spare, 0, Math.min(descriptors / 2, memoryAllows(false) / 2));
    }

    public @Nullable ClientConnection accept(Peer peer, int maxConnections) {
        int max = Math.min(maxConnections, Math.min(descriptorsAllow(), memoryAllows(peer.secure())));
        if (tryAdd(served, max, peer, Use.ORDINARY)) {
            return new ClientConnection(peer, false, served, traffic.memory(), bytes(peer.secure()));
        }
        return tryAdd(surplus, maxSurplus, peer, Use.REFUSAL)
                ? new ClientConnection(peer, true, surplus, traffic.memory(), bytes(peer.secure()))
                : null;
    }

    public int open() {
        return served.get() + surplus.get();
    }

    private static int bytes(boolean secure) {
        return secure ? TLS_BYTES : PLAIN_BYTES;
    }

    private boolean tryAdd(AtomicInteger count, int max, Peer peer, Use use) {
        if (count.getAndUpdate(now -> now < max ? now + 1 : now) >= max) {
            return false;
        }
        if (!traffic.memory().tryTake(bytes(peer.secure()), use)) {
            count.decrementAndGet();
            return false;
        }
        return true;
    }
}
