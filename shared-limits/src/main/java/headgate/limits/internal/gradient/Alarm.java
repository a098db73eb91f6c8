package headgate.limits.internal.gradient;

/**
 * A healthy service has turned slow, and it is not yet known whether it is full.
 *
 * @param reading what raised the alarm
 * @param healthyLimit the limit to go back to if it is not full, or 0 if its health was in doubt already
 */
record Alarm(Reading reading, int healthyLimit) {
    /** A shallower cut than to this share of the calls in flight proves nothing. */
    private static final double DEEP_CUT = 0.42;
    /** A cut that leaves less than this share of the goodput has left workers idle. */
    private static final double GOODPUT_LEFT = 0.7;

    /** Whether the cut that followed has cost goodput, given that latency is still high. */
    boolean cutHasFailed(Reading afterCut) {
        return afterCut.level() < Math.min(DEEP_CUT * reading.level(), GOODPUT_LEFT * reading.kneeAt(afterCut));
    }
}
