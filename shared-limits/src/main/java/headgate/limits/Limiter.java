package headgate.limits;

import static java.util.Objects.requireNonNull;

import headgate.limits.internal.policy.LimitPolicy;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Bounds how many calls are in flight at once. Safe for any number of threads. */
public final class Limiter implements AutoCloseable {
    private final String name;
    private final LongSupplier clock;
    private final Occupancy occupancy = new Occupancy();
    private final WaitQueue queue = new WaitQueue(this);
    private final LongAdder refused = new LongAdder();
    private final LongAdder wouldRefuse = new LongAdder();
    private volatile Rules rules;
    /** Whether any call has had a key. From then on, the calls without one share a key of their own. */
    private volatile boolean keyed;

    private Limiter(Builder builder) {
        name = builder.name;
        clock = builder.clock;
        rules = Rules.of(builder.spec, clock);
    }

    public static Limiter of(LimitSpec spec) {
        return builder(spec).build();
    }

    public static Builder builder(LimitSpec spec) {
        return new Builder(spec);
    }

    public Admission acquire() {
        return acquire(Priority.NORMAL, null, Long.MAX_VALUE);
    }

    public Admission acquire(Priority priority, @Nullable String key) {
        return acquire(priority, key, Long.MAX_VALUE);
    }

    public Admission acquire(Priority priority, @Nullable String key, long maxWaitNanos) {
        requireNonNull(priority, "priority");
        String counted = countedKey(key);
        Permit permit = queue.size() == 0 ? tryEnter(priority, counted) : null;
        if (permit != null) {
            return permit;
        }
        Rules current = rules;
        return queue.join(
                priority, counted, current.spec().queueSize(), Math.min(maxWaitNanos, current.queueTimeoutNanos()));
    }

    public void reconfigure(LimitSpec spec) {
        synchronized (queue) {
            rules = rules.changedTo(spec, clock);
        }
        queue.drain(null);
    }

    public LimitSpec spec() {
        return rules.spec();
    }

    public LimiterStatus status() {
        Rules current = rules;
        return new StatusSnapshot(
                current.spec().policy(),
                current.spec().mode(),
                current.policy().limit(),
                occupancy.inFlight(),
                queue.size(),
                occupancy.admitted(),
                refused.sum(),
                wouldRefuse.sum(),
                false,
                current.policy().gradient(),
                null);
    }

    @Override
    public void close() {}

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
        if (entered && !occupy(current) && !(policy.makeRoom() && occupy(current))) {
            policy.exit();
            entered = false;
        }
        if (!entered) {
            if (!current.observes()) {
                return null;
            }
            occupancy.enterAsExcess();
            wouldRefuse.increment();
            policy.onShed(Refusal.LIMIT_REACHED);
        }
        if (key != null) {
            queue.tier(priority).hold(key);
        }
        return new Permit(this, policy, !entered, occupancy.inFlight(), priority, key);
    }

    private boolean occupy(Rules current) {
        return occupancy.tryEnter((long) current.policy().limit() + (current.observes() ? occupancy.excess() : 0));
    }

    void sample(LimitPolicy policy, Outcome outcome, long latencyNanos, int level) {
        int before = policy.limit();
        policy.onSample(outcome, latencyNanos, level, occupancy.inFlight(), queue.size());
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

    Refusal refuse(Refusal refusal) {
        refused.increment();
        rules.policy().onShed(refusal);
        return refusal;
    }

    long overloadWaitNanos() {
        return rules.policy().overloadWaitNanos();
    }

    long now() {
        return clock.getAsLong();
    }

    /** Collects what a limiter needs besides its spec. */
    public static final class Builder {
        private final LimitSpec spec;
        private LongSupplier clock = System::nanoTime;
        private String name = "default";
        private @Nullable LeaseStore store;

        private Builder(LimitSpec spec) {
            this.spec = requireNonNull(spec, "spec");
        }

        /** The source of time, {@link System#nanoTime} by default. */
        public Builder clock(LongSupplier nanoTime) {
            clock = requireNonNull(nanoTime, "nanoTime");
            return this;
        }

        /** Names the limiter in messages. In a fleet, limiters with the same name share one limit. */
        public Builder name(String name) {
            this.name = requireNonNull(name, "name");
            return this;
        }

        /** The store that {@link Scope#FLEET} needs. It stays the caller's to close. */
        public Builder store(@Nullable LeaseStore store) {
            this.store = store;
            return this;
        }

        /** Makes the limiter. */
        public Limiter build() {
            return new Limiter(this);
        }
    }
}
