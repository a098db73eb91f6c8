package headgate.limits.internal.gradient;

/** Measures the baseline, with the limit held a little under the point at which calls begin to queue. */
final class Probe implements Phase {
    /** Far enough under the knee to find no queue, and near enough to cost little. */
    private static final double UNDER_THE_KNEE = 0.7;
    /** Latency below this share of what was expected shows that the knee is lower still. */
    private static final double STILL_FALLING = 0.85;
    /** A baseline that has risen is discounted until its target is only this far above what was measured. */
    private static final double LEAST_MARGIN = 1.03;
    /** A first baseline is measured this well. One that is a tenth too low leaves the limit no room to grow. */
    private static final double FIRST_PRECISION = 0.02;
    /** Where answers are noisy, it is taken after this many limits' worth, since a probe costs goodput. */
    private static final int FIRST_ROUNDS = 8;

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
        } else if (needsMoreAnswers(gradient, reading)) {
            return;
        } else if (searched
                && seen.typical() > expected.typical() * (1 + expected.error())
                && !gradient.baseline.isDoubted()) {
            // Slower than the search found: other gateways may have filled the queue again.
            // But a search takes few answers, too few to give a first baseline alone.
            gradient.baseline.doubt(gradient.baseline.isProven() ? expected : expected.blend(seen));
            resume(gradient, isFlat(gradient, seen));
        } else if (expected.agreesWith(seen)) {
            finish(gradient, new Latency(expected.typical(), Math.max(expected.error(), seen.error())).blend(seen));
        } else {
            finish(gradient, seen);
        }
    }

    private static boolean needsMoreAnswers(Gradient gradient, Reading reading) {
        return !gradient.baseline.isProven()
                && reading.latency().error() > FIRST_PRECISION
                && reading.count() < (long) FIRST_ROUNDS * gradient.limit();
    }

    private void finish(Gradient gradient, Latency measured) {
        if (hasGrown(gradient)
                && !gradient.baseline.isDoubted()
                && measured.typical() > gradient.baseline.latency().typical()) {
            // A limit grows only while latency is under its target, so what is new here is other gateways' queue.
            resume(gradient, false);
            return;
        }
        boolean flat = isFlat(gradient, measured);
        gradient.baseline.prove(flat ? measured.times(discount(gradient, measured)) : measured);
        resume(gradient, flat);
    }

    private boolean hasGrown(Gradient gradient) {
        return gradient.baseline.isProven() && gradient.settledLimit() > 0 && trigger.level() > gradient.settledLimit();
    }

    /** Whether latency has risen and did not fall with the limit: a slower service, or a queue that others fill. */
    private boolean isFlat(Gradient gradient, Latency measured) {
        return measured.clearlyAbove(gradient.baseline.latency())
                && !trigger.latency().clearlyAbove(measured);
    }

    /** Believed in full, a queue that other gateways fill would raise each one's target in turn, without end. */
    private static double discount(Gradient gradient, Latency measured) {
        return Math.max(
                LEAST_MARGIN / Baseline.margin(gradient.exactLimit()),
                gradient.baseline.latency().typical() / measured.typical());
    }

    /** Cuts that did not lower latency are undone. */
    private void resume(Gradient gradient, boolean flat) {
        Baseline baseline = gradient.baseline;
        double least = Math.max(gradient.limit(), flat ? gradient.settledLimit() : 0);
        double knee = trigger.levelFor(baseline.latency());
        gradient.cruise(Math.max(least, trigger.levelFor(baseline.target(knee))), false, Reason.PROBED);
    }
}
