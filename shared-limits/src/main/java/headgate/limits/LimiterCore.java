package headgate.limits;

import headgate.limits.internal.calls.CallTracker;
import headgate.limits.internal.fleet.Lease;
import headgate.limits.internal.fleet.LeaseHolder;
import headgate.limits.internal.policy.LimitPolicy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The workings of a {@link Limiter}: who enters, and what follows when they leave.
 *
 * <p><b>Entry</b> takes no lock while nobody waits. A call passes the policy's own gate, then raises the total if that
 * is under the limit. The total outlives policies, so after a switch from 100 to 20 with 80 in flight nothing enters
 * until 19 remain. A permit exits at the policy that admitted it, so a new semaphore never gets a foreign release.
 *
 * <p><b>No wake-up is lost.</b> Whoever makes room (a release, an undone entry, a higher limit) does so first and then
 * reads the queue's size. A new waiter publishes the size first and then looks for room. Both are volatile, so at
 * least one sees the other, and drains the queue.
 *
 * <p><b>Order</b> is exact among waiters. A call that finds the queue empty may overtake one that is just joining it.
 */
final class LimiterCore implements LeaseHolder {
    /** Beyond so many parked calls, an idle one keeps its permit. */
    static final int MAX_PARKED = 50_000;

    /** For this long after a refusal, the limiter counts as shedding. */
    private static final long SHEDDING_NANOS = Duration.ofSeconds(10).toNanos();

    final AtomicInteger parked = new AtomicInteger();

    private final String name;
    private final LongSupplier clock;
    private final @Nullable LeaseStore store;
    private final CallTracker calls;
    private final Occupancy occupancy = new Occupancy();
    private final WaitQueue queue = new WaitQueue(this);
    private final LongAdder refused = new LongAdder();
    private final LongAdder wouldRefuse = new LongAdder();

    private volatile Rules rules;
    private volatile @Nullable Lease lease;
    /** Whether any call has had a key. From then on, the calls without one share a key of their own. */
    private volatile boolean keyed;

    private volatile long lastShed;
    private volatile long lastShedAtCeiling;
    private boolean closed;

    LimiterCore(
            LimitSpec spec, String name, LongSupplier clock, LongSupplier ownDelayNanos, @Nullable LeaseStore store) {
        this.name = name;
        this.clock = clock;
        this.store = store;
        this.lastShed = clock.getAsLong() - SHEDDING_NANOS;
        this.lastShedAtCeiling = lastShed;
        this.calls = new CallTracker(clock, ownDelayNanos, now -> now - lastShed < SHEDDING_NANOS);
        this.rules = Rules.of(spec, clock);
    }

    Admission acquire(Priority priority, @Nullable String key, long maxWaitNanos, boolean untilAdmitted) {
        String counted = countedKey(key);
        Permit permit = queue.size() == 0 ? tryEnter(priority, counted) : null;
        if (permit != null) {
            return permit;
        }
        if (calls.mayPark() && calls.sweep() && queue.size() == 0) {
            permit = tryEnter(priority, counted);
            if (permit != null) {
                return permit;
            }
        }
        if (rules.queueCapacity() == 0 && queue.size() == 0 && permitsOnRequest() == 0) {
            return refuse(Refusal.LIMIT_REACHED);
        }
        Admission admission = queue.join(priority, counted, maxWaitNanos, untilAdmitted);
        Lease shared = lease;
        if (shared != null) {
            shared.noteDemand(demand());
            shared.claimSoon();
        }
        return admission;
    }

    private @Nullable String countedKey(@Nullable String key) {
        if (key != null && !keyed) {
            keyed = true;
        }
        return key == null && keyed ? "" : key;
    }

    @Nullable
    Permit tryEnter(Priority priority, @Nullable String key) {
        Rules current = rules;
        LimitPolicy policy = current.policy();
        boolean entered = policy.tryEnter();
        if (entered && !findRoom(current)) {
            policy.exit();
            entered = false;
        }
        if (!entered) {
            if (!current.observes()) {
                return null;
            }
            occupancy.enterAsExcess();
            wouldRefuse.increment();
            shed(current, Refusal.LIMIT_REACHED);
        }
        if (key != null) {
            queue.tier(priority).hold(key);
        }
        return new Permit(this, policy, !entered, occupancy.inFlight(), (int) occupancy.admitted(), priority, key);
    }

    /** Asks as long as the limit rises: the permits of an earlier policy may hold the total far above it. */
    private boolean findRoom(Rules current) {
        while (!tryRaiseTotal(current)) {
            if (!makeRoom(current.policy())) {
                return false;
            }
        }
        return true;
    }

    /** Lets the policy raise its limit, unless it was the lease that stood in the way. */
    private boolean makeRoom(LimitPolicy policy) {
        Lease shared = lease;
        return (shared == null || shared.allowance() >= policy.limit()) && policy.makeRoom();
    }

    private boolean tryRaiseTotal(Rules current) {
        int limit = current.policy().limit();
        // Calls that would have been refused would not be in flight, so they take no room from later ones.
        long excess = current.observes() ? occupancy.excess() : 0;
        Lease shared = lease;
        if (shared == null) {
            return occupancy.tryEnter(limit + excess);
        }
        if (current.observes() && shared.mayGrow() && using() >= shared.allowance()) {
            // This call would have waited for a larger lease, and most likely got it.
            boolean entered = occupancy.tryEnter(limit + excess);
            shared.noteDemand(occupancy.inFlight());
            shared.claimSoon();
            return entered;
        }
        int allowance = shared.allowance();
        while (occupancy.tryEnter(Math.min(limit, allowance) + excess)) {
            int allowanceNow = shared.allowance();
            if (allowanceNow >= allowance) {
                shared.noteDemand(occupancy.inFlight());
                return true;
            }
            // The lease shrank meanwhile, and the store may have been told so without this call.
            occupancy.undoEntry();
            allowance = allowanceNow;
        }
        return false;
    }

    /** How many more permits a claim on the fleet's store might bring. So many calls may wait for its answer. */
    int permitsOnRequest() {
        Lease shared = lease;
        return shared != null && shared.mayGrow() ? Math.max(0, ceiling() - using()) : 0;
    }

    void sample(LimitPolicy policy, Outcome outcome, long latencyNanos, long heldNanos, int level) {
        int before = policy.limit();
        policy.onSample(outcome, latencyNanos, heldNanos, level, occupancy.inFlight(), queue.size());
        if (policy.limit() > before) {
            queue.drain(null);
        }
    }

    void release(Permit permit) {
        if (permit.key != null) {
            queue.tier(permit.priority).letGo(permit.key);
        }
        occupancy.leave(permit.excess);
        if (!permit.excess) {
            permit.policy.exit();
        }
        queue.drain(permit);
    }

    void countUnparked(boolean excess) {
        occupancy.comeBack(excess);
    }

    void releaseUnparked(boolean excess) {
        occupancy.leave(excess);
        queue.drain(null);
    }

    Refusal refuse(Refusal refusal) {
        refused.increment();
        shed(rules, refusal);
        return refusal;
    }

    private void shed(Rules current, Refusal refusal) {
        current.policy().onShed(refusal);
        Lease shared = lease;
        if (shared != null) {
            shared.noteRefusal();
        }
        lastShed = now();
        if (current.isAtCeiling()) {
            lastShedAtCeiling = lastShed;
        }
    }

    /** Puts the spec in force, and joins or leaves the fleet as it says. */
    void configure(LimitSpec spec) {
        Lease before;
        Lease after;
        boolean wasClosed;
        synchronized (this) {
            Rules next = spec.equals(rules.spec()) ? rules : rules.changedTo(spec, clock);
            before = lease;
            after = next.isShared() ? before : null;
            if (after != null) {
                after.reconfigure(spec);
            } else if (next.isShared() && store != null) {
                after = new Lease(store, name, spec, clock, this);
                // A limit meant for the fleet must never be in force without its lease.
                lease = after;
            }
            rules = next;
            lease = after;
            wasClosed = closed;
        }
        if (before != null && after == null) {
            before.abandon();
        } else if (after != null) {
            after.claimSoon();
            if (wasClosed) {
                after.close();
            }
        }
        onLeaseChanged();
    }

    void close() {
        Lease shared;
        synchronized (this) {
            closed = true;
            shared = lease;
        }
        if (shared != null) {
            shared.close();
        }
    }

    LimiterStatus status() {
        calls.sweep();
        Rules current = rules;
        Lease shared = lease;
        int limit = current.policy().limit();
        return new StatusSnapshot(
                current.spec().policy(),
                current.spec().mode(),
                shared == null ? limit : Math.min(limit, shared.allowance()),
                occupancy.inFlight(),
                calls.streaming(),
                Math.min(parked.get(), MAX_PARKED),
                queue.size(),
                occupancy.admitted(),
                refused.sum(),
                wouldRefuse.sum(),
                current.isAtCeiling() && now() - lastShedAtCeiling < SHEDDING_NANOS,
                current.policy().gradient(),
                shared == null ? null : shared.status());
    }

    @Override
    public int using() {
        return Math.max(0, occupancy.inFlight() - (rules.observes() ? occupancy.excess() : 0));
    }

    @Override
    public int demand() {
        return occupancy.inFlight() + queue.size();
    }

    @Override
    public int ceiling() {
        return rules.policy().limit();
    }

    @Override
    public void onLeaseChanged() {
        queue.drain(null);
        queue.dismissProvisional();
    }

    Rules rules() {
        return rules;
    }

    CallTracker calls() {
        return calls;
    }

    WaitQueue queue() {
        return queue;
    }

    long overloadWaitNanos() {
        return rules.policy().overloadWaitNanos();
    }

    long now() {
        return clock.getAsLong();
    }
}
