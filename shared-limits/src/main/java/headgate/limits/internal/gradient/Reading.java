package headgate.limits.internal.gradient;

/**
 * What a window of answers shows.
 *
 * @param mean the arithmetic mean latency in nanoseconds
 * @param held the mean time for which these calls hold a permit
 * @param level the mean number of calls in flight as these were admitted
 * @param peak the most calls in flight as any was answered
 * @param timedOut whether most calls got no answer, so that their true latency is unknown
 */
record Reading(Latency latency, double mean, double held, double level, int peak, int count, boolean timedOut) {
    /** An error this small is well inside the narrowest margin between baseline and target. */
    static final double PRECISION = 0.04;
    /** A wider margin allows an error of this share of it, so that a small service need not wait for many answers. */
    private static final double SHARE_OF_MARGIN = 0.18;
    /** Calls that are admitted with this share of the limit in flight, on average, are being held back by it. */
    private static final double FULL = 0.85;

    /** Less than one full round of calls would leave out the slow ones. */
    boolean isWhole() {
        return count >= round(peak);
    }

    /** How many of so many calls in flight have yet to show their latency. A stream shows it long before it ends. */
    double round(double inFlight) {
        return inFlight * Math.min(1, mean / held);
    }

    boolean isPrecise() {
        return isWhole() && latency.error() <= PRECISION;
    }

    /** Whether it is precise enough to steer by. An error moves a limit of streams far less than it moves their latency. */
    boolean isPreciseFor(double limit) {
        return isWhole()
                && latency.error() * Math.sqrt(round(1))
                        <= Math.max(PRECISION, SHARE_OF_MARGIN * (Knee.usualMargin(limit) - 1));
    }

    /** How many times over the calls in flight were answered. */
    double rounds() {
        return count / round(level);
    }

    /** How widely the calls differ, as half the variance of their latencies' logarithms. */
    double spread() {
        return Math.log(mean / latency.typical());
    }

    /** Whether the limit is what held the number in flight. */
    boolean fills(double limit) {
        return level > FULL * (double) Math.round(limit);
    }

    /** The calls in flight that this throughput would need at the latency of a reading with fewer of them. */
    double kneeAt(Reading lighter) {
        // Behind a long queue all calls take about as long, which hides how much more the slow ones cost.
        double knee = latency.typical() > 2 * lighter.latency.typical()
                ? throughput() * (Math.max(0, held - mean) + lighter.mean)
                : levelFor(lighter.latency);
        return Math.min(level, knee);
    }

    /** The share of the calls in flight beyond another reading's that turned into goodput. It is 0 at a sharp knee. */
    double gainOver(Reading lighter) {
        return 1 - Math.log(gradient(lighter.latency)) / Math.log(lighter.level / level);
    }

    /** What this window would have shown if its calls had met no queue, and had that latency. */
    Reading unqueued(Latency baseline) {
        double share = baseline.typical() / latency.typical();
        return new Reading(baseline, share * mean, held - (1 - share) * mean, levelFor(baseline), peak, count, false);
    }

    /** Calls a nanosecond, by Little's law. */
    double throughput() {
        return level / held;
    }

    /**
     * The latency wanted over the latency seen, which by Little's law is also the calls in flight wanted over those
     * seen. A queue adds the same delay to quick and slow calls, so the excess is taken off the time held.
     */
    double gradient(Latency target) {
        double time = Math.max(held, mean);
        return (time - (latency.typical() - target.typical())) / time;
    }

    /** The multiple of the knee at which latency grows by this factor. For streams it is far less than the factor. */
    double crowding(double factor) {
        return 1 + round(factor - 1);
    }

    /** How many calls in flight would have given this latency. */
    double levelFor(Latency target) {
        return level * gradient(target);
    }
}
