package headgate.limits.internal.gradient;

/** Looks for the baseline: halves the limit until latency stops falling, and leaves the rest to a {@link Probe}. */
final class Search implements Phase {
    /** Deep enough to show through noise, and for other gateways to notice and join in. */
    private static final double STEP = 0.5;
    /** Where latency is far above the old baseline, a step may go as deep as this. */
    private static final double DEEPEST_STEP = 0.25;
    /** Two readings tell whether latency falls only if the second had at most this share of the first's level. */
    private static final double COMPARABLE = 0.7;
    /** This error is enough to tell a latency that has halved from one that has not. */
    private static final double ROUGH = 0.12;
    /** Before a higher baseline is believed, other gateways get this many rounds to lower their limits too. */
    private static final int PATIENCE_ROUNDS = 8;

    /** The reading with the most throughput, from which the limit is worked out in the end. */
    private Reading busiest;

    private Reading previous;
    private long answersWaited;

    private Search(Reading busiest, Reading previous) {
        this.busiest = busiest;
        this.previous = previous;
    }

    static void start(Gradient gradient, Reading trigger, Reading previous) {
        if (!gradient.baseline.isKnown()) {
            gradient.baseline.guess(trigger.latency());
        }
        double half = Math.floor(STEP * Math.min(gradient.limit(), previous.level()));
        gradient.enter(new Search(trigger, previous), half, Reason.PROBING);
    }

    @Override
    public String name() {
        return "search";
    }

    @Override
    public boolean isOverload() {
        return true;
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        if (!reading.isWhole()) {
            return;
        }
        Latency seen = reading.latency();
        Latency before = previous.latency();
        Latency baseline = gradient.baseline.latency();
        boolean fell = before.clearlyAbove(seen);
        boolean unused = reading.level() < gradient.limit() - 1;
        if (fell && busiest.timedOut()) {
            busiest = reading;
        }
        if (gradient.healthyLimit() > 0 && unused && !seen.clearlyAbove(gradient.target())) {
            gradient.reopen(reading, true, Reason.PASSED);
        } else if (gradient.baseline.isProven() && seen.error() <= ROUGH && seen.agreesWith(baseline)) {
            conclude(gradient, reading, baseline);
        } else if ((fell || reading.level() > COMPARABLE * previous.level()) && !gradient.isAtFloor()) {
            if (fell && previous.throughput() > busiest.throughput()) {
                busiest = previous;
            }
            previous = reading;
            answersWaited = 0;
            double step = Math.max(DEEPEST_STEP, Math.min(reading.gradient(baseline), STEP));
            gradient.enter(this, Math.floor(step * gradient.limit()), Reason.PROBING);
        } else if (seen.error() <= ROUGH) {
            conclude(gradient, reading, seen.agreesWith(before) ? before.blend(seen) : seen);
        }
    }

    private void conclude(Gradient gradient, Reading reading, Latency found) {
        boolean slower = found.clearlyAbove(gradient.baseline.latency());
        // What was found includes an earlier reading, which may have met other gateways' backlog.
        boolean stillSlow = reading.latency().clearlyAbove(gradient.baseline.latency());
        if (slower
                && stillSlow
                && gradient.healthyLimit() > 0
                && !busiest.latency().clearlyAbove(found)) {
            // As slow with few calls as with many: it has become slower, and is not full.
            gradient.baseline.guess(found);
            gradient.reopen(reading, false, Reason.SLOWER_NOT_FULL);
        } else if (slower && answersWaited < (long) PATIENCE_ROUNDS * gradient.limit()) {
            answersWaited += reading.count();
            gradient.nextWindow();
        } else {
            gradient.setHealthyLimit(0);
            Probe.start(gradient, busiest, found, true);
        }
    }
}
