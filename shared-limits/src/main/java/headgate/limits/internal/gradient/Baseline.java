package headgate.limits.internal.gradient;

/** The service's latency when nothing queues inside it, and the target that the limit steers for. */
final class Baseline {
    /** The target is this far above the baseline, which covers the error in both and keeps every worker busy. */
    private static final double TOLERANCE = 1.1;
    /** A small service needs a longer queue, for its size, to stay busy. This also evens out replicas' shares. */
    private static final double HEADROOM = 0.45;

    private Latency latency = Latency.UNKNOWN;
    private boolean proven;
    private boolean doubted;

    /** The target as a multiple of the baseline, with so many calls in flight. */
    static double margin(double level) {
        return TOLERANCE + HEADROOM / Math.sqrt(Math.max(1, level));
    }

    Latency latency() {
        return latency;
    }

    Latency target(double level) {
        return latency.times(margin(level));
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
        doubted = false;
    }

    /** Whether the latest probe was not believed in full. One slow probe may be other gateways' doing, but hardly two in a row. */
    boolean isDoubted() {
        return doubted;
    }

    /** Takes a figure that is lower than the latest probe's. */
    void doubt(Latency found) {
        prove(found);
        doubted = true;
    }

    void refine(Latency seen) {
        // A service that has become faster need not wait for the old readings to fade.
        latency = (latency.clearlyAbove(seen) ? new Latency(latency.typical(), seen.error()) : latency).blend(seen);
    }
}
