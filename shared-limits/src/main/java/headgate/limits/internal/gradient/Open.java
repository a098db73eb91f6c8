package headgate.limits.internal.gradient;

/** Health: nothing is being shed for want of capacity, so the limit stays well out of the way. */
final class Open implements Phase {
    /** The limit is this multiple of the most calls that the service took without a queue: room for bursts. */
    static final double SLACK = 2;
    /** Half of all answers are quicker than the baseline, so with this much for each the limit doubles in a round. */
    static final double GROWTH = 2;
    /** An answer within this multiple of the baseline met no queue. Above 1, for a service whose latency is constant. */
    private static final double PROMPT = 1.05;
    /** After a freeze, the calls that it held up are all answered within this many of the usual mean latencies. */
    private static final double THAW = 3;
    /** Latency of this many baselines is worth a cut, even though nothing has been shed yet. */
    static final double INTOLERABLE = 4;
    /** So many windows at the baseline show that a service that was in doubt is healthy. */
    private static final int WINDOWS_OF_HEALTH = 5;
    /** With fewer calls in flight than this, chance alone makes intolerable queues, and a cut sheds healthy load. */
    private static final int CHANCE = 32;

    private final Surge surge;
    private double usualMean;
    private int goodWindows;
    private boolean slow;
    private boolean thawed;
    private long slowSince;

    /** For a service that has shown a limit to its capacity, so that a surge gets no benefit of the doubt. */
    Open(Reading usual, boolean healthy) {
        this(usual, healthy, new Surge(false));
    }

    Open(Reading usual, boolean healthy, Surge surge) {
        this.surge = surge;
        usualMean = usual.mean();
        goodWindows = healthy ? WINDOWS_OF_HEALTH : 0;
    }

    @Override
    public String name() {
        return "open";
    }

    @Override
    public boolean makesRoom() {
        return !slow && surge.mayGrow();
    }

    @Override
    public void onFull(Gradient gradient) {
        surge.onFull(gradient);
    }

    @Override
    public void onSample(Gradient gradient, Sample sample) {
        surge.onSample(sample, gradient.limit());
        if (gradient.limit() < SLACK * sample.level()
                && !slow
                && sample.nanos() <= PROMPT * gradient.baseline.latency().typical()) {
            gradient.raise(GROWTH, Reason.KEEPING_UP);
        }
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        Latency seen = reading.latency();
        if (seen.clearlyAbove(gradient.target())) {
            onSlow(gradient, reading);
        } else if (reading.isPrecise() || (slow && reading.isWhole())) {
            slow = false;
            if (!seen.clearlyAbove(gradient.baseline.latency())) {
                gradient.baseline.refine(seen);
                gradient.knee.addCalm(reading);
                usualMean = reading.mean();
                goodWindows = Math.min(WINDOWS_OF_HEALTH, goodWindows + 1);
                if (goodWindows == WINDOWS_OF_HEALTH) {
                    gradient.baseline.prove(gradient.baseline.latency());
                }
            }
            gradient.nextWindow();
        }
    }

    /** Slow answers alone are no reason to shed: they may be a freeze that is over, or a slower but roomy service. */
    private void onSlow(Gradient gradient, Reading reading) {
        long now = gradient.now();
        if (!slow) {
            slow = true;
            slowSince = now;
            thawed = false;
        }
        if (thawed && isLosing(gradient, reading)) {
            gradient.raiseAlarm(reading, goodWindows == WINDOWS_OF_HEALTH);
        } else {
            thawed = now - slowSince > THAW * usualMean;
            gradient.nextWindow();
        }
    }

    private boolean isLosing(Gradient gradient, Reading reading) {
        double intolerable = INTOLERABLE * gradient.baseline.latency().typical();
        return gradient.hasShed()
                || gradient.isQueueOverloaded()
                || (reading.latency().typical() > intolerable && reading.level() > CHANCE);
    }
}
