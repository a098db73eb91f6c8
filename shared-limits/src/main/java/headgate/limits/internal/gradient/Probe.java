package headgate.limits.internal.gradient;

/**
 * Measures the baseline, with the limit held a little under the knee, where calls begin to queue.
 *
 * <p>A cut is judged by its goodput. While goodput holds there is still a queue, and the probe goes lower. Once goodput
 * falls with the limit there is none, and the latency is the baseline.
 */
final class Probe implements Phase {
    /** Latency this far above its target has jumped, and not drifted. */
    static final double JUMP = 1.35;

    /** Far enough under the knee to find no queue, and near enough to cost little. */
    private static final double UNDER_THE_KNEE = 0.75;
    /** Above this share of the knee, a cut has cost no goodput. */
    private static final double AT_THE_KNEE = 0.88;
    /** After a drift the limit is near the knee, and the first step keeps at least this share of it. */
    private static final double SHALLOW = 0.65;
    /** A step that knows no better halves the limit. */
    private static final double HALF = 0.5;
    /** The deepest step, which other gateways notice and join. */
    private static final double DEEP = 0.33;
    /** The error in the baseline may be this share of the margin between it and the target. */
    private static final double SHARE_OF_MARGIN = 0.12;
    /** This error is small enough for any margin. */
    static final double PRECISION = 0.03;
    /** A first baseline is measured this well. One that is too low leaves the limit no room to grow. */
    private static final double FIRST_PRECISION = 0.02;
    /** A latency above the baseline is believed only from this many rounds. */
    private static final int FEWEST_ROUNDS = 2;
    /** Where answers are noisy, the baseline is taken after this many rounds, since a probe costs goodput. */
    private static final int MOST_ROUNDS = 8;
    /** A probe that is shorter than this has cost too little to be cut short. */
    private static final long BRIEF_NANOS = 1_000_000_000;
    /** Latency within this multiple of the baseline, after a cut that lowered it, confirms the baseline at once. */
    private static final double CONFIRMS = 1.1;
    /** The service seems slower if the baseline has risen by this many standard errors. */
    private static final double RISEN = 2;
    /** Other gateways hold latency near their targets, so only latency this far above ours is believed in full. */
    private static final double BEYOND_OTHERS = 1.1;
    /** Before a higher baseline is believed, other gateways get this many rounds to lower their limits too. */
    private static final int PATIENCE_ROUNDS = 6;
    /** And this many, once they are known to be there. */
    private static final int SHARED_PATIENCE_ROUNDS = 32;

    /** The limit that kept latency on target before the probe, or 0. */
    private final double settled;
    /** The limit to go back to if the service is not full, or 0. */
    private final int healthyLimit;
    /** The reading with the most throughput, from which the knee is worked out. */
    private Reading busiest;

    private boolean deep = true;
    private long aimedAt;
    private double waited;

    private Probe(Reading busiest, double settled, int healthyLimit) {
        this.busiest = busiest;
        this.settled = settled;
        this.healthyLimit = healthyLimit;
    }

    /** Looks for a baseline that is no more than a guess. */
    static void start(Gradient gradient, Reading trigger, int healthyLimit) {
        if (!gradient.baseline.isKnown()) {
            gradient.baseline.guess(trigger.latency());
        }
        new Probe(trigger, 0, healthyLimit).stepFrom(gradient, trigger, 0);
    }

    /** Checks the baseline that a cruise has been steering by. */
    static void interrupt(Gradient gradient, Reading trigger, double settled, boolean sudden) {
        Probe probe = new Probe(trigger, settled, 0);
        probe.deep = sudden || gradient.company == Company.SHARED;
        probe.stepFrom(gradient, trigger, probe.deep ? DEEP : SHALLOW);
    }

    /** Takes a cut that has not brought latency down as the first step. */
    static void afterFailedCut(Gradient gradient, Alarm alarm, Reading afterCut) {
        Probe probe = new Probe(alarm.reading(), 0, alarm.healthyLimit());
        probe.aimedAt = gradient.now();
        gradient.steer(probe, gradient.limit(), Reason.PROBING);
        probe.onReading(gradient, afterCut);
    }

    /** Goes under the knee that the present baseline implies, but keeps at least this share of the calls in flight. */
    private void stepFrom(Gradient gradient, Reading reading, double leastShare) {
        double share =
                reading.timedOut() ? HALF : UNDER_THE_KNEE * Math.min(1, reading.gradient(gradient.baseline.latency()));
        double level = Math.min(gradient.limit(), reading.level());
        aim(gradient, Math.min(level - 1, Math.max(leastShare, share) * level));
    }

    private void aim(Gradient gradient, double level) {
        aimedAt = gradient.now();
        gradient.enter(this, Math.floor(level + 0.25), Reason.PROBING);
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
        if (!reading.isWhole() || seen.error() > Window.ROUGH) {
            return;
        }
        Latency baseline = gradient.baseline.latency();
        boolean fell = busiest.latency().clearlyAbove(seen);
        boolean slow = seen.clearlyAbove(baseline);
        boolean enough = hasEnough(gradient, reading);
        // Short of enough answers, only what is beyond doubt moves the probe.
        double doubt = enough || (fell && slow) ? 1 : reading.gradient(seen.times(1 + 2 * seen.error()));
        double knee = busiest.timedOut() ? 0 : busiest.kneeAt(reading);
        if (reading.level() > knee * (1 + seen.error())) {
            busiest = reading;
        }

        if (fell
                && gradient.baseline.isProven()
                && !baseline.clearlyAbove(seen)
                && seen.typical() < CONFIRMS * baseline.typical()) {
            finish(gradient, reading);
        } else if (reading.level() > AT_THE_KNEE * knee * doubt && !gradient.isAtFloor()) {
            if (!slow && reading.level() > knee) {
                aim(gradient, HALF * Math.min(gradient.limit(), reading.level()));
            } else {
                stepFrom(gradient, reading, DEEP);
            }
        } else if (healthyLimit > 0
                && slow
                && seen.agreesWith(busiest.latency())
                && reading.rounds() >= FEWEST_ROUNDS) {
            // As slow with few calls as with many: it has become slower, and is not full.
            gradient.baseline.guess(seen);
            gradient.enter(new Open(reading, false), healthyLimit, Reason.SLOWER_NOT_FULL);
        } else if (slow && waited < patience(gradient)) {
            if (reading.rounds() >= FEWEST_ROUNDS) {
                waited += reading.rounds();
                gradient.nextWindow();
            }
        } else if (enough) {
            finish(gradient, reading);
        } else if (gradient.limit() + 1 < HALF * knee / doubt) {
            aim(gradient, UNDER_THE_KNEE * Math.min(busiest.level(), knee / doubt));
        }
    }

    private int patience(Gradient gradient) {
        return switch (gradient.company) {
            case ALONE -> deep ? FEWEST_ROUNDS : 0;
            case UNKNOWN -> PATIENCE_ROUNDS;
            case SHARED -> SHARED_PATIENCE_ROUNDS;
        };
    }

    private boolean hasEnough(Gradient gradient, Reading reading) {
        double precision = gradient.baseline.isProven()
                ? Math.max(PRECISION, SHARE_OF_MARGIN * (Knee.SHARP.margin(reading.level()) - 1))
                : FIRST_PRECISION;
        return reading.latency().error() <= precision
                || (reading.rounds() >= MOST_ROUNDS && gradient.now() - aimedAt > BRIEF_NANOS);
    }

    private void finish(Gradient gradient, Reading reading) {
        Baseline baseline = gradient.baseline;
        Latency before = baseline.latency();
        Latency seen = reading.latency();
        double knee = busiest.kneeAt(reading);
        if (settled > 0 && seen.typical() > before.typical() * (1 + RISEN * Math.hypot(before.error(), seen.error()))) {
            finishSlower(gradient, reading, knee);
        } else {
            baseline.noteSpread(reading);
            baseline.prove(baseline.isProven() && seen.agreesWith(before) ? before.blend(seen) : seen);
            double limit = knee * reading.gradient(gradient.target(knee));
            Cruise.start(gradient, Math.max(gradient.limit(), limit), Reason.PROBED);
        }
    }

    /** A higher baseline may be a queue that other gateways fill. Believed in full, each would raise the next. */
    private void finishSlower(Gradient gradient, Reading reading, double knee) {
        Latency seen = reading.latency();
        Latency target = gradient.target(settled);
        double margin = target.typical() / gradient.baseline.latency().typical();
        if (gradient.company == Company.ALONE
                || (gradient.company == Company.UNKNOWN && deep && seen.typical() > BEYOND_OTHERS * target.typical())) {
            gradient.baseline.prove(seen);
        } else {
            gradient.baseline.prove(gradient.baseline.latency().times(Math.max(1, seen.typical() / target.typical())));
        }
        if (gradient.company != Company.SHARED) {
            gradient.trials.advance();
        }
        // Cuts that did not lower latency are undone.
        boolean hadQueue = knee < UNDER_THE_KNEE * busiest.level();
        double limit = hadQueue ? Math.min(settled, knee * reading.gradient(seen.times(margin))) : settled;
        Cruise.hold(gradient, Math.max(gradient.limit(), limit));
    }
}
