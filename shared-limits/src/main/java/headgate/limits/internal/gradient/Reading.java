package headgate.limits.internal.gradient;

/**
 * What a window of answers shows.
 *
 * @param mean the arithmetic mean latency in nanoseconds
 * @param level the mean number of calls in flight as these were admitted
 * @param peak the most calls in flight as any was answered
 * @param timedOut whether most calls got no answer, so that their true latency is unknown
 */
record Reading(Latency latency, double mean, double level, int peak, int count, boolean timedOut) {
    /** An error this small is well inside the narrowest margin between baseline and target. */
    static final double PRECISION = 0.04;
    /** A wider margin allows an error of this share of it, so that a small service need not wait for many answers. */
    private static final double SHARE_OF_MARGIN = 0.18;

    /** Less than one full round of calls would leave out the slow ones. */
    boolean isWhole() {
        return count >= peak;
    }

    boolean isPrecise() {
        return isWhole() && latency.error() <= PRECISION;
    }

    boolean isPreciseFor(double limit) {
        return isPrecise() || (isWhole() && latency.error() <= SHARE_OF_MARGIN * (Baseline.margin(limit) - 1));
    }

    /** Calls a nanosecond, by Little's law. */
    double throughput() {
        return level / mean;
    }

    /**
     * The latency wanted over the latency seen, which by Little's law is also the calls in flight wanted over those
     * seen. A queue adds the same delay to quick and slow calls, so the excess is taken off the mean.
     */
    double gradient(Latency target) {
        return (mean - (latency.typical() - target.typical())) / mean;
    }

    /** How many calls in flight would have given this latency. */
    double levelFor(Latency target) {
        return level * gradient(target);
    }
}
