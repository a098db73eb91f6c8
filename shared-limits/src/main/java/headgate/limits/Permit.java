package headgate.limits;

import static java.util.Objects.requireNonNull;

import headgate.limits.internal.calls.TimedCall;
import headgate.limits.internal.calls.TimedPermit;
import headgate.limits.internal.policy.LimitPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The right to have one call in flight, until it is closed. */
public final class Permit implements Admission, AutoCloseable {
    // The bits of the state.
    private static final int SAMPLED = 1;
    private static final int CLOSED = 2;
    private static final int PARKED = 4;
    /** It was parked once, and then left its policy's gate and its key's count for good. */
    private static final int LEFT_GATE = 8;

    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Permit.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final LimiterCore core;
    /** The policy that admitted this call. The call exits there, whatever has replaced it since. */
    final LimitPolicy policy;
    /** Admitted beyond the limit in observe mode, and so without passing the policy's gate. */
    final boolean excess;
    /** How many calls were in flight once this one was admitted. */
    private final int level;
    /** How many calls had been admitted then, in its lowest bits. */
    private final int number;

    final Priority priority;
    /** The key under which this permit is counted, if it is. */
    final @Nullable String key;

    private volatile int state;

    private volatile @Nullable TimedCall timer;

    Permit(
            LimiterCore core,
            LimitPolicy policy,
            boolean excess,
            int level,
            int number,
            Priority priority,
            @Nullable String key) {
        this.core = core;
        this.policy = policy;
        this.excess = excess;
        this.level = level;
        this.number = number;
        this.priority = priority;
        this.key = key;
    }

    /**
     * Reports how the service answered, which is what a gradient learns from. Only the first report counts, and only
     * while the permit is held.
     *
     * @param latencyNanos the time that the service took, without the wait for this permit
     */
    public void sample(Outcome outcome, long latencyNanos) {
        if (policy.sampleWeight(number, level) > 0) {
            sample(outcome, latencyNanos, latencyNanos, level);
        } else {
            set(SAMPLED);
        }
    }

    private void sample(Outcome outcome, long latencyNanos, long heldNanos, int among) {
        if (policy.learns() && (set(SAMPLED) & (SAMPLED | CLOSED)) == 0) {
            core.sample(policy, outcome, Math.max(0, latencyNanos), Math.max(0, heldNanos), among);
        }
    }

    /**
     * Has the limiter time this call itself, in place of {@link #sample}. That suits streams, long polls and calls of
     * unlike cost.
     *
     * @param name what is asked for, such as {@code GET /orders/17}. The limiter learns which of its words vary
     * @throws IllegalStateException if this call is already timed
     */
    public CallTimer time(String name) {
        if (timer != null) {
            throw new IllegalStateException("this permit already has a timer");
        }
        TimedCall call = core.calls().start(new Timed(), requireNonNull(name, "name"));
        timer = call;
        if ((state & CLOSED) != 0) {
            call.close();
        }
        return call;
    }

    /** True if the limit was full, and only {@link Mode#OBSERVE} let this call in. */
    public boolean wouldRefuse() {
        return excess;
    }

    /** Gives the permit back. Safe to repeat, and from any thread. Without a sample, the call teaches nothing. */
    @Override
    public void close() {
        int before = set(CLOSED);
        if ((before & CLOSED) != 0) {
            return;
        }
        TimedCall call = timer;
        if (call != null) {
            call.close();
        }
        if ((before & PARKED) != 0) {
            core.parked.decrementAndGet();
        } else {
            leave(before);
        }
    }

    private void leave(int stateBefore) {
        if ((stateBefore & LEFT_GATE) == 0) {
            core.release(this);
        } else {
            core.releaseUnparked(excess);
        }
    }

    /** Sets bits of the state, and returns the state before. */
    private int set(int bits) {
        return (int) STATE.getAndBitwiseOr(this, bits);
    }

    /** Each change is counted before it is published, so that a close in between finds it counted. */
    private final class Timed implements TimedPermit {
        @Override
        public void park() {
            boolean hasPlace = core.parked.incrementAndGet() <= LimiterCore.MAX_PARKED;
            int before = hasPlace ? set(PARKED | LEFT_GATE) : CLOSED;
            if ((before & CLOSED) == 0) {
                leave(before);
            } else {
                core.parked.decrementAndGet();
            }
        }

        @Override
        public void unpark() {
            if ((state & (PARKED | CLOSED)) != PARKED) {
                return;
            }
            core.countUnparked(excess);
            if (((int) STATE.getAndBitwiseAnd(Permit.this, ~PARKED) & CLOSED) == 0) {
                core.parked.decrementAndGet();
            } else {
                core.releaseUnparked(excess);
            }
        }

        @Override
        public int sampleWeight() {
            return policy.sampleWeight(number, level);
        }

        @Override
        public void report(Outcome outcome, long latencyNanos, long heldNanos, int parkedWith) {
            sample(outcome, latencyNanos, heldNanos, Math.max(level, parkedWith));
        }

        @Override
        public void reportEarlier(long latencyNanos, long heldNanos, int parkedWith) {
            policy.onSample(Outcome.SUCCESS, latencyNanos, heldNanos, parkedWith, parkedWith, 0);
        }

        @Override
        public void reportNewScale() {
            core.rules().policy().onNewScale();
        }
    }
}
