package headgate.core.call;

import headgate.core.http.Peer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Bounds client connections, by the file and by the file descriptors that the process may open. */
public final class ConnectionLimit {
    /** Connections past the limit that may stay long enough to hear why. Further ones are just closed. */
    private static final int MAX_SURPLUS = 1024;

    /** For the admin port, health checks and reading the file again. */
    private static final int RESERVED_DESCRIPTORS = 48;

    private final AtomicInteger served = new AtomicInteger();
    private final AtomicInteger surplus = new AtomicInteger();
    private volatile int affordable = Integer.MAX_VALUE;
    private volatile int maxSurplus = MAX_SURPLUS;

    /** Leaves each client a second descriptor for its server. */
    public void fitTo(long freeDescriptors) {
        long usable = Math.max(0, freeDescriptors - RESERVED_DESCRIPTORS);
        maxSurplus = Math.clamp(usable / 8, 1, MAX_SURPLUS);
        affordable = Math.clamp((usable - maxSurplus) / 2, 1, Integer.MAX_VALUE);
    }

    public int affordable() {
        return affordable;
    }

    public @Nullable ClientConnection accept(Peer peer, int maxConnections) {
        if (tryAdd(served, Math.min(maxConnections, affordable))) {
            return new ClientConnection(peer, false, served);
        }
        return tryAdd(surplus, maxSurplus) ? new ClientConnection(peer, true, surplus) : null;
    }

    public int open() {
        return served.get() + surplus.get();
    }

    private static boolean tryAdd(AtomicInteger count, int max) {
        return count.getAndUpdate(now -> now < max ? now + 1 : now) < max;
    }
}
