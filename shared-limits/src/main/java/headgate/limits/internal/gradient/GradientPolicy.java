package headgate.limits.internal.gradient;

import headgate.limits.GradientStatus;
import headgate.limits.LimitSpec;
import headgate.limits.internal.policy.LimitPolicy;
import java.util.OptionalInt;
import java.util.function.LongSupplier;

/** Holds the limit where it started, within the spec's bounds. */
public final class GradientPolicy implements LimitPolicy {
    private record Status(String phase, String reason, long baselineNanos, long latencyNanos)
            implements GradientStatus {}

    private final QueueOverload overload = new QueueOverload();
    private volatile int limit;

    public GradientPolicy(LimitSpec spec, OptionalInt previousLimit, LongSupplier clock) {
        limit = previousLimit.orElse(spec.initialConcurrent().orElse(spec.maxConcurrent()));
        reconfigure(spec);
    }

    /** Takes new bounds and keeps what was learned. */
    public synchronized void reconfigure(LimitSpec spec) {
        limit = Math.clamp(limit, spec.minConcurrent(), spec.maxConcurrent());
    }

    @Override
    public int limit() {
        return limit;
    }

    @Override
    public boolean learns() {
        return true;
    }

    @Override
    public long overloadWaitNanos() {
        return overload.waitNanos();
    }

    @Override
    public GradientStatus gradient() {
        return new Status("open", "started", 0, 0);
    }
}
