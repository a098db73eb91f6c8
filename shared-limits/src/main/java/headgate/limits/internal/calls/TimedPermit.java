package headgate.limits.internal.calls;

import headgate.limits.Outcome;

/** What a timed call may do with its permit. Each method may admit waiting calls, so none is called under a lock. */
public interface TimedPermit {
    /** Stops counting the call against the limit. */
    void park();

    /** Counts a parked call again, even beyond the limit, since the service is already working on it. */
    void unpark();

    /** How many calls this one's answer stands for, or 0 if the policy has no use for it. */
    int sampleWeight();

    /** Hands the policy this call's sample. The calls that were parked with it count as in flight. */
    void report(Outcome outcome, long latencyNanos, long heldNanos, int parkedWith);

    /** Hands the policy the sample of an earlier call, which was taken for idle with so many others. */
    void reportEarlier(long latencyNanos, long heldNanos, int parkedWith);

    /** Tells the policy that latencies are from now on those of another kind of call. */
    void reportNewScale();
}
