package headgate.core.upstream;

import headgate.core.config.LimitConfig;
import headgate.limits.Admission;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Priority;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's {@code per-server}. Each server has that many slots, and the pool's limit is held to the slots of its usable
 * servers. So a call with the pool's permit finds a slot at once, unless it is a retry or a server has just left.
 */
public final class PerServerCap {
    /** A server, and a permit for one of its slots, a ticket for one, or a refusal. */
    public record Slot(Server server, Admission admission) {}

    private final ServerPool pool;
    private final LongSupplier clock;
    private final Map<Server, Limiter> slots = new HashMap<>();
    private @Nullable Limiter poolLimiter;

    /** Null while nothing is capped. */
    private volatile @Nullable LimitSpec slotSpec;

    PerServerCap(ServerPool pool, LongSupplier clock) {
        this.pool = pool;
        this.clock = clock;
    }

    /** The pool's limit as configured, held to the slots of the servers that are usable now. */
    public LimitSpec poolSpec() {
        LimitConfig limit = pool.config().limit();
        LimitSpec spec = limit.spec();
        if (limit.perServer().isEmpty()) {
            return spec;
        }
        long now = clock.getAsLong();
        long usable =
                pool.servers().stream().filter(server -> server.isUsable(now)).count();
        int most = (int) Math.min(spec.maxConcurrent(), limit.perServer().getAsInt() * Math.max(1, usable));
        return spec.toBuilder()
                .maxConcurrent(most)
                .minConcurrent(Math.min(spec.minConcurrent(), most))
                .build();
    }

    /** Puts the pool's settings in force, and from now on keeps this limiter at {@link #poolSpec}. */
    public synchronized void govern(Limiter limiter) {
        poolLimiter = limiter;
        limiter.reconfigure(poolSpec());
        LimitConfig limit = pool.config().limit();
        LimitSpec spec = limit.spec();
        boolean enforced = limit.perServer().isPresent() && spec.mode() == Mode.ENFORCE && spec.policy() != Policy.NONE;
        LimitSpec next = LimitSpec.builder(enforced ? Policy.SEMAPHORE : Policy.NONE)
                .maxConcurrent(limit.perServer().orElse(1))
                .queueSize(spec.queueSize())
                .queueTimeout(spec.queueTimeout())
                .build();
        slotSpec = enforced ? next : null;
        List.copyOf(slots.values()).forEach(each -> each.reconfigure(next));
        if (!enforced) {
            slots.clear();
        }
    }

    /** Follows servers that came, left, failed or recovered. Call it several times a second. */
    synchronized void followServers() {
        if (!slots.isEmpty()) {
            slots.keySet().retainAll(Set.copyOf(pool.servers()));
        }
        if (poolLimiter != null && pool.config().limit().perServer().isPresent()) {
            LimitSpec spec = poolSpec();
            if (spec.maxConcurrent() != poolLimiter.spec().maxConcurrent()) {
                poolLimiter.reconfigure(spec);
            }
        }
    }

    /**
     * Takes a slot at the chosen server, or else at another that has one free, or else queues at the chosen one.
     *
     * @return null if servers are not capped
     */
    public @Nullable Slot take(Server chosen, List<Server> tried, Priority priority, long maxWaitNanos) {
        LimitSpec spec = slotSpec;
        if (spec == null) {
            return null;
        }
        // One call at a time, so that a slot that is seen free stays free.
        synchronized (this) {
            Server server = chosen;
            if (!hasRoom(chosen)) {
                long now = clock.getAsLong();
                List<Server> withRoom = pool.servers().stream()
                        .filter(each -> each.isUsable(now) && hasRoom(each))
                        .toList();
                Server other = pool.chooseAmong(withRoom, tried, now);
                server = other == null ? chosen : other;
            }
            Limiter limiter = slots.computeIfAbsent(
                    server, _ -> Limiter.builder(spec).clock(clock).build());
            return new Slot(server, limiter.acquire(priority, null, maxWaitNanos));
        }
    }

    private boolean hasRoom(Server server) {
        Limiter limiter = slots.get(server);
        return limiter == null || limiter.status().inFlight() < limiter.spec().maxConcurrent();
    }
}
