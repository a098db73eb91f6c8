package headgate.limits;

import headgate.limits.internal.gradient.GradientPolicy;
import headgate.limits.internal.policy.BulkheadPolicy;
import headgate.limits.internal.policy.LimitPolicy;
import headgate.limits.internal.policy.NoLimitPolicy;
import headgate.limits.internal.policy.SemaphorePolicy;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A spec and the policy that carries it out, swapped as one. */
record Rules(LimitSpec spec, LimitPolicy policy, long queueTimeoutNanos) {
    private Rules(LimitSpec spec, LimitPolicy policy) {
        this(spec, policy, Math.min(TimeUnit.NANOSECONDS.convert(spec.queueTimeout()), Ticket.UNTIL_ADMITTED - 1));
    }

    static Rules of(LimitSpec spec, LongSupplier clock) {
        return new Rules(spec, newPolicy(spec, OptionalInt.empty(), clock));
    }

    /** The rules for a changed spec. They keep this policy, and what it has learned, wherever it still fits. */
    Rules changedTo(LimitSpec next, LongSupplier clock) {
        if (next.policy() == Policy.GRADIENT && policy instanceof GradientPolicy gradient) {
            gradient.reconfigure(next);
            return new Rules(next, gradient);
        }
        if (next.policy() == spec.policy()
                && next.maxConcurrent() == spec.maxConcurrent()
                && Objects.equals(next.bulkhead, spec.bulkhead)) {
            return new Rules(next, policy);
        }
        return new Rules(next, newPolicy(next, policy.limitToHandOn(), clock));
    }

    boolean isAtCeiling() {
        return spec.policy() == Policy.GRADIENT && policy.limit() >= spec.maxConcurrent();
    }

    boolean isShared() {
        return spec.scope() == Scope.FLEET && spec.policy() != Policy.NONE;
    }

    /** How many calls may wait. With no time to wait, none. */
    int queueCapacity() {
        return queueTimeoutNanos == 0 ? 0 : spec.queueSize();
    }

    /** What a call is told when there is no place for it. */
    Refusal whenFull() {
        return queueCapacity() == 0 ? Refusal.LIMIT_REACHED : Refusal.QUEUE_FULL;
    }

    boolean observes() {
        return spec.mode() == Mode.OBSERVE;
    }

    private static LimitPolicy newPolicy(LimitSpec spec, OptionalInt previousLimit, LongSupplier clock) {
        return switch (spec.policy()) {
            case GRADIENT -> new GradientPolicy(spec, previousLimit, clock);
            case BULKHEAD ->
                spec.bulkhead == null ? new BulkheadPolicy(spec.maxConcurrent()) : new BulkheadPolicy(spec.bulkhead);
            case SEMAPHORE -> new SemaphorePolicy(spec.maxConcurrent());
            case NONE -> new NoLimitPolicy();
        };
    }
}
