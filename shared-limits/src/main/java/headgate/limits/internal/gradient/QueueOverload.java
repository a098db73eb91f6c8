package headgate.limits.internal.gradient;

import headgate.limits.internal.policy.LimitPolicy;

/** Decides when the queue goes newest-first, and how briefly calls then wait. */
final class QueueOverload {
    long waitNanos() {
        return LimitPolicy.NOT_OVERLOADED;
    }
}
