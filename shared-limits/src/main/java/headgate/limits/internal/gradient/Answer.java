package headgate.limits.internal.gradient;

import headgate.limits.Outcome;

/**
 * How one call ended.
 *
 * @param nanos its latency, above 0
 * @param level the calls in flight as it was admitted
 * @param inFlight the calls in flight as it was answered
 * @param queued the calls that were then waiting for a permit
 */
record Answer(Outcome outcome, long nanos, int level, int inFlight, int queued) {
    int demand() {
        return inFlight + queued;
    }

    boolean isError() {
        return outcome == Outcome.FAILED || outcome == Outcome.OVERLOADED;
    }
}
