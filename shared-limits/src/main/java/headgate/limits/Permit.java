package headgate.limits;

import headgate.limits.internal.policy.LimitPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The right to have one call in flight, until it is closed. */
public final class Permit implements Admission, AutoCloseable {
    private static final int HELD = 0;
    private static final int SAMPLED = 1;
    private static final int CLOSED = 2;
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

    final Priority priority;
    /** The key under which this permit is counted, if it is. */
    final @Nullable String key;

    @SuppressWarnings("unused") // Reached through STATE.
    private volatile int state;

    Permit(LimiterCore core, LimitPolicy policy, boolean excess, int level, Priority priority, @Nullable String key) {
        this.core = core;
        this.policy = policy;
        this.excess = excess;
        this.level = level;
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
        if (policy.learns() && STATE.compareAndSet(this, HELD, SAMPLED)) {
            core.sample(policy, outcome, Math.max(0, latencyNanos), level);
        }
    }

    /** True if the limit was full, and only {@link Mode#OBSERVE} let this call in. */
    public boolean wouldRefuse() {
        return excess;
    }

    /** Gives the permit back. Safe to repeat, and from any thread. Without a sample, the call teaches nothing. */
    @Override
    public void close() {
        if ((int) STATE.getAndSet(this, CLOSED) != CLOSED) {
            core.release(this);
        }
    }
}
