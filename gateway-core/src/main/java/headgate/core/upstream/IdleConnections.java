package headgate.core.upstream;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The kept-alive connections of one I/O thread. The newest is used first, so that the surplus after a burst expires.
 * Closing is left to the engine.
 */
public final class IdleConnections<C> {
    private record Idle<C>(C connection, long since) {}

    private final Map<Endpoint, ArrayDeque<Idle<C>>> stacks = new HashMap<>();
    private final LongSupplier clock;

    public IdleConnections(LongSupplier nanoTime) {
        this.clock = nanoTime;
    }

    public synchronized @Nullable C take(Endpoint endpoint) {
        ArrayDeque<Idle<C>> stack = stacks.get(endpoint);
        if (stack == null || stack.isEmpty() || clock.getAsLong() - stack.getLast().since >= endpoint.idleNanos()) {
            return null;
        }
        endpoint.noLongerIdle();
        return stack.removeLast().connection;
    }

    /** Returns false if the connection is not wanted, and should be closed. */
    public synchronized boolean offer(Endpoint endpoint, C connection) {
        if (!endpoint.tryKeep()) {
            return false;
        }
        stacks.computeIfAbsent(endpoint, _ -> new ArrayDeque<>()).addLast(new Idle<>(connection, clock.getAsLong()));
        return true;
    }

    /** Forgets a connection that the server closed. Returns false if it is not idle, as when a call just took it. */
    public synchronized boolean remove(Endpoint endpoint, C connection) {
        ArrayDeque<Idle<C>> stack = stacks.get(endpoint);
        if (stack == null || !stack.removeIf(idle -> idle.connection.equals(connection))) {
            return false;
        }
        endpoint.noLongerIdle();
        return true;
    }

    /**
     * Takes out the connections that have idled too long, are too many or have lost their server. Call it a few times a
     * second.
     */
    public synchronized List<C> takeExpired() {
        long now = clock.getAsLong();
        List<C> expired = new ArrayList<>();
        stacks.forEach((endpoint, stack) -> {
            while (!stack.isEmpty() && endpoint.expires(now - stack.getFirst().since)) {
                expired.add(stack.removeFirst().connection);
                endpoint.noLongerIdle();
            }
        });
        stacks.values().removeIf(ArrayDeque::isEmpty);
        return expired;
    }
}
