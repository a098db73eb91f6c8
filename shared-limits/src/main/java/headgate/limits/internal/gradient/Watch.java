package headgate.limits.internal.gradient;

/**
 * Observe mode. The limit holds nothing back, so no probe can tell a queue from a slower service. Latency above the
 * target is taken for a queue if it climbs or came with more traffic, and the limit is what Little's law makes of it.
 */
final class Watch implements Phase {
    /** Traffic within this multiple of the usual has not grown by more than chance. */
    private static final double SAME_TRAFFIC = 1.25;
    /** Latency that stays put for this many rounds of calls is not a growing queue. */
    private static final int STEADY_ROUNDS = 16;

    private double usualThroughput;
    private Latency plateau = Latency.UNKNOWN;
    private double steadyRounds;
    private boolean slow;

    Watch(Reading usual) {
        usualThroughput = usual.throughput();
    }

    @Override
    public String name() {
        return "watch";
    }

    @Override
    public boolean makesRoom() {
        return !slow;
    }

    @Override
    public void onFull(Gradient gradient) {
        gradient.raise(Open.GROWTH, Reason.KEEPING_UP);
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        Latency seen = reading.latency();
        // An enforcing gradient leaves latency alone until calls fill its slack.
        if (seen.clearlyAbove(gradient.baseline.latency().times(Open.SLACK))) {
            onSlow(gradient, reading);
        } else if (reading.isPrecise()) {
            slow = false;
            if (!seen.clearlyAbove(gradient.baseline.latency())) {
                gradient.baseline.refine(seen);
                usualThroughput = reading.throughput();
            }
            gradient.nextWindow();
        }
    }

    private void onSlow(Gradient gradient, Reading reading) {
        if (slow && reading.latency().agreesWith(plateau)) {
            steadyRounds += reading.count() / reading.level();
        } else {
            plateau = reading.latency();
            steadyRounds = 0;
        }
        slow = steadyRounds < STEADY_ROUNDS || reading.throughput() > SAME_TRAFFIC * usualThroughput;
        if (slow) {
            gradient.steer(this, reading.levelFor(gradient.target()), Reason.ABOVE_TARGET);
        } else {
            gradient.baseline.guess(reading.latency());
            gradient.steer(this, Open.SLACK * reading.level(), Reason.SLOWER_NOT_FULL);
        }
    }
}
