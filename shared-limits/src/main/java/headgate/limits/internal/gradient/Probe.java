package headgate.limits.internal.gradient;

/** Measures the baseline, with the limit held a little under the point at which calls begin to queue. */
final class Probe implements Phase {
    /** Far enough under the knee to find no queue, and near enough to cost little. */
    private static final double UNDER_THE_KNEE = 0.7;
    /** Latency below this share of what was expected shows that the knee is lower still. */
    private static final double STILL_FALLING = 0.85;
    /** A baseline that has risen is discounted until its target is only this far above what was measured. */
    private static final double LEAST_MARGIN = 1.03;

    /** The reading that raised the doubt, taken under full load. */
    private final Reading trigger;

    private final Latency expected;
    private final boolean searched;

    private Probe(Reading trigger, Latency expected, boolean searched) {
        this.trigger = trigger;
        this.expected = expected;
        this.searched = searched;
    }

    /** Confirms a baseline that still looks right, and otherwise searches for it. */
    static void start(Gradient gradient, Reading trigger) {
        Latency baseline = gradient.baseline.latency();
        Latency seen = trigger.latency();
        if (gradient.baseline.isProven() && !seen.clearlyAbove(gradient.target()) && !baseline.clearlyAbove(seen)) {
            start(gradient, trigger, baseline, false);
        } else {
            Search.start(gradient, trigger, trigger);
        }
    }

    static void start(Gradient gradient, Reading trigger, Latency expected, boolean searched) {
        double knee = Math.min(trigger.level(), trigger.levelFor(expected));
        gradient.enter(new Probe(trigger, expected, searched), Math.floor(UNDER_THE_KNEE * knee), Reason.PROBING);
    }

    @Override
    public String name() {
        return "probe";
    }

    @Override
    public boolean isOverload() {
        return true;
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        Latency seen = reading.latency();
        if (reading.isWhole() && !searched && !seen.agreesWith(expected)) {
            Search.start(gradient, trigger, reading);
        } else if (!reading.isPreciseFor(gradient.exactLimit())) {
            return;
        } else if (!gradient.isAtFloor() && seen.typical() < STILL_FALLING * expected.typical()) {
            double lower = Math.floor(UNDER_THE_KNEE * gradient.limit());
            gradient.enter(new Probe(trigger, seen, true), lower, Reason.PROBING);
        } else if (expected.agreesWith(seen)) {
            finish(gradient, new Latency(expected.typical(), Math.max(expected.error(), seen.error())).blend(seen));
        } else {
            finish(gradient, seen);
        }
    }

    private void finish(Gradient gradient, Latency measured) {
        Baseline baseline = gradient.baseline;
        double least = gradient.limit();
        if (measured.clearlyAbove(baseline.latency()) && !trigger.latency().clearlyAbove(measured)) {
            // Latency did not fall with the limit, so the cuts are undone. The service is slower, or else other
            // gateways keep its queue full. Believed in full, that would raise each one's target in turn, without end.
            least = Math.max(least, gradient.settledLimit());
            double discount = Math.max(
                    LEAST_MARGIN / Baseline.margin(gradient.exactLimit()),
                    baseline.latency().typical() / measured.typical());
            baseline.prove(measured.times(discount));
        } else {
            baseline.prove(measured);
        }
        double knee = trigger.levelFor(baseline.latency());
        gradient.cruise(Math.max(least, trigger.levelFor(baseline.target(knee))), false, Reason.PROBED);
    }
}
