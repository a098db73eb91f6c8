package headgate.limits.internal.gradient;

/** The service's latency when nothing queues inside it. */
final class Baseline {
    /** An error this small is covered by the narrowest margin between baseline and target. */
    static final double PRECISION = 0.03;

    private Latency latency = Latency.UNKNOWN;
    private boolean proven;

    Latency latency() {
        return latency;
    }

    boolean isKnown() {
        return latency.typical() > 0;
    }

    /** Whether it was measured at a level that was shown to have no queue. */
    boolean isProven() {
        return proven;
    }

    void guess(Latency guessed) {
        latency = guessed;
        proven = false;
    }

    void prove(Latency measured) {
        latency = measured;
        proven = true;
    }

    /** Takes a probe's result, together with what was known if the two agree. */
    void measure(Latency seen) {
        prove(proven && seen.agreesWith(latency) ? latency.blend(seen) : seen);
    }

    void refine(Latency seen) {
        // A service that has become faster need not wait for the old readings to fade.
        latency = (latency.clearlyAbove(seen) ? new Latency(latency.typical(), seen.error()) : latency).blend(seen);
    }
}
