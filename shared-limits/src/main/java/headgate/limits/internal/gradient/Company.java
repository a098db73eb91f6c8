package headgate.limits.internal.gradient;

/**
 * Who fills the service's queue. Latency that a cut does not lower is either the service's own or a queue that other
 * gateways fill. If each gateway took that queue for the baseline, each would raise the next one's without end.
 */
enum Company {
    UNKNOWN,
    ALONE,
    SHARED;

    /** A latency above the baseline counts only once it has lasted this many rounds. */
    static final int FEWEST_ROUNDS = 2;

    /** Other gateways need this many rounds to lower their limits too. */
    private static final int PATIENT_ROUNDS = 8;
    /** They get this many once they are known to be there, since they keep the service busy meanwhile. */
    private static final int SHARED_ROUNDS = 32;
    /** With calls slower than this, patience would cost a lone gateway seconds of goodput. */
    private static final double SLOW_NANOS = 100_000_000;
    /** Other gateways hold latency near their targets, so latency this far above ours is the service's own. */
    private static final double BEYOND_OTHERS = 1.4;
    /** Latency this near the target is just what other gateways would hold, so then even being alone is doubted. */
    private static final double ON_TARGET = 1.04;

    /** For how many rounds a probe waits before it believes a latency above the baseline. */
    int roundsToWait(Reading reading, Latency target) {
        if (this == ALONE) {
            return 0;
        }
        if (this == SHARED && mayBeOthers(reading.latency(), target)) {
            return SHARED_ROUNDS;
        }
        return reading.held() < SLOW_NANOS ? PATIENT_ROUNDS : FEWEST_ROUNDS;
    }

    /** The baseline after a probe that saw a higher one. In doubt it rises only until the target meets what was seen. */
    Latency believe(Latency seen, Latency baseline, Latency target) {
        return mayBeOthers(seen, target) ? baseline.times(Math.max(1, seen.typical() / target.typical())) : seen;
    }

    private boolean mayBeOthers(Latency seen, Latency target) {
        return seen.typical() <= (this == ALONE ? ON_TARGET : BEYOND_OTHERS) * target.typical();
    }
}
