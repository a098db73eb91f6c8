package headgate.limits.internal.gradient;

import headgate.limits.Outcome;

/**
 * What one call showed.
 *
 * @param nanos its latency, above 0
 * @param heldNanos how long such a call holds its permit: for a stream, far longer than its latency
 * @param level the calls in flight as it was admitted
 * @param inFlight the calls in flight as it was answered
 * @param queued the calls that were then waiting for a permit
 */
record Sample(Outcome outcome, long nanos, long heldNanos, int level, int inFlight, int queued) {
    int demand() {
        return inFlight + queued;
    }

    boolean isError() {
        return outcome == Outcome.FAILED || outcome == Outcome.OVERLOADED;
    }
}
