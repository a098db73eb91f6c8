package headgate.limits.internal.gradient;

/** Measures the baseline, with the limit held a little under the point at which calls begin to queue. */
final class Probe implements Phase {
    /** Far enough under the knee to find no queue, and near enough to cost little. */
    private static final double UNDER_THE_KNEE = 0.7;
    /** Latency below this share of what was expected shows that the knee is lower still. */
    private static final double STILL_FALLING = 0.85;
    /** A baseline that has risen is discounted until its target is only this far above what was measured. */
    private static final double LEAST_MARGIN = 1.1;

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
        baseline.prove(measured.times(discount(gradient, measured)));
        double knee = trigger.levelFor(baseline.latency());
        double resumed = Math.max(gradient.limit(), trigger.levelFor(baseline.target(knee)));
        gradient.enter(new Cruise(resumed, false), resumed, Reason.PROBED);
    }

    /**
     * Latency that did not fall as the limit fell is a slower service, or else a queue that other gateways keep full.
     * Believed in full, the second would raise every gateway's target in turn, without end.
     */
    private double discount(Gradient gradient, Latency measured) {
        Latency before = gradient.baseline.latency();
        if (!measured.clearlyAbove(before) || trigger.latency().clearlyAbove(measured)) {
            return 1;
        }
        return Math.max(LEAST_MARGIN / Baseline.margin(gradient.exactLimit()), before.typical() / measured.typical());
    }
}
