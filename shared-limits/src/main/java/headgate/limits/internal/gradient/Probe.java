package headgate.limits.internal.gradient;

/**
 * Measures the baseline, with the limit held a little under the knee, where calls begin to queue.
 *
 * <p>A cut is judged by its goodput. While goodput holds there is still a queue, and the probe goes lower. Once goodput
 * falls with the limit there is none, and the latency is the baseline.
 */
final class Probe implements Phase {
    /** Far enough under the knee to find no queue, and near enough to cost little. */
    private static final double UNDER_THE_KNEE = 0.75;
    /** Above this share of the knee, a cut has cost no goodput. */
    private static final double AT_THE_KNEE = 0.88;
    /** A gateway that has the service to itself is near the knee, and its first step keeps at least this share. */
    private static final double SHALLOW = 0.65;
    /** A step that knows no better halves the limit. */
    private static final double HALF = 0.5;
    /** The deepest step, which other gateways notice and join. */
    private static final double DEEP = 0.33;

    /** The error in the baseline may be this share of the margin between it and the target. */
    private static final double SHARE_OF_MARGIN = 0.12;
    /** A first baseline is measured this well. One that is too low leaves the limit no room to grow. */
    private static final double FIRST_PRECISION = 0.02;
    /** Where answers are noisy, the baseline is taken after this many limits' worth, since a probe costs goodput. */
    private static final int MOST_ROUNDS = 8;
    /** A step that is shorter than this has cost too little to be cut short. */
    private static final long BRIEF_NANOS = 1_000_000_000;
    /** Where answers are few, one round will do after this long. */
    private static final long LONG_NANOS = 4_000_000_000L;

    /** Latency within this multiple of the baseline, after a cut that lowered it, confirms the baseline at once. */
    private static final double CONFIRMS = 1.1;
    /** A latency above the baseline counts only once it has lasted this many rounds. */
    private static final int FEWEST_ROUNDS = 2;
    /** Before a higher baseline is believed, other gateways get this many rounds to lower their limits too. */
    private static final int PATIENCE_ROUNDS = 8;
    /** They get this many once they are known to be there, since they keep the service busy meanwhile. */
    private static final int SHARED_ROUNDS = 32;
    /** With calls slower than this, that would cost a lone gateway seconds of goodput. */
    private static final double SLOW_NANOS = 100_000_000;
    /** The service seems slower if the baseline has risen by this many standard errors. */
    private static final double RISEN = 2;

    /** What may be wrong with the baseline. */
    enum Doubt {
        UNKNOWN,
        SLOWER,
        FASTER
    }

    private final Doubt doubt;
    /** The limit to go back to if cuts do not lower latency, or 0. */
    private final double limitBefore;
    /** Whether this gateway is known to fill the service's queue alone. */
    private final boolean alone;
    /** Whether other gateways are known to fill it too. */
    private final boolean shared;

    /** The reading with the most throughput, from which the knee is worked out. */
    private Reading busiest;

    private long aimedAt;
    private double roundsWaited;

    private Probe(Gradient gradient, Reading busiest, Doubt doubt, double limitBefore) {
        this.busiest = busiest;
        this.doubt = doubt;
        this.limitBefore = limitBefore;
        alone = gradient.knee.slope.showsOwnQueue();
        shared = gradient.knee.slope.showsCompany();
        aimedAt = gradient.now();
    }

    /** Looks for a baseline that is no more than a guess. */
    static void start(Gradient gradient, Alarm alarm) {
        if (!gradient.baseline.isKnown()) {
            gradient.baseline.guess(alarm.reading().latency());
        }
        new Probe(gradient, alarm.reading(), Doubt.UNKNOWN, alarm.healthyLimit())
                .stepDown(gradient, alarm.reading(), 0);
    }

    /** Checks the baseline that a cruise has been steering by. */
    static void check(Gradient gradient, Reading trigger, Doubt doubt, double settledLimit) {
        Probe probe = new Probe(gradient, trigger, doubt, doubt == Doubt.UNKNOWN ? 0 : settledLimit);
        probe.stepDown(gradient, trigger, probe.alone ? SHALLOW : DEEP);
    }

    /** Takes a cut that has not brought latency down as the first step. */
    static void afterFailedCut(Gradient gradient, Alarm alarm, Reading afterCut) {
        Probe probe = new Probe(gradient, alarm.reading(), Doubt.UNKNOWN, alarm.healthyLimit());
        gradient.steer(probe, gradient.limit(), Reason.PROBING);
        probe.onReading(gradient, afterCut);
    }

    /** Goes under the knee that the present baseline implies, but keeps at least this share of the calls in flight. */
    private void stepDown(Gradient gradient, Reading reading, double leastShare) {
        double toKnee = Math.min(1, reading.gradient(gradient.baseline.latency()));
        double share = Math.max(leastShare, reading.timedOut() ? HALF : UNDER_THE_KNEE * toKnee);
        double level = Math.min(gradient.limit(), reading.level());
        aim(gradient, Math.min(level - 1, share * level));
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
        // Short of enough answers, only what holds at both ends of the error moves the probe.
        double leeway = enough || (fell && slow) ? 1 : reading.gradient(seen.times(1 + 2 * seen.error()));
        double knee = busiest.timedOut() ? 0 : busiest.kneeAt(reading);
        if (reading.level() > knee * (1 + seen.error())) {
            busiest = reading;
        }

        if (fell && confirms(gradient.baseline, seen)) {
            finish(gradient, reading);
        } else if (reading.level() > AT_THE_KNEE * knee * leeway && !gradient.isAtFloor()) {
            if (!slow && reading.level() > knee) {
                aim(gradient, HALF * Math.min(gradient.limit(), reading.level()));
            } else {
                stepDown(gradient, reading, DEEP);
            }
        } else if (slow && isSlowerButNotFull(reading)) {
            gradient.baseline.guess(seen);
            gradient.enter(new Open(reading, false), limitBefore, Reason.SLOWER_NOT_FULL);
        } else if (slow && roundsWaited < patience(reading)) {
            if (reading.rounds() >= FEWEST_ROUNDS) {
                roundsWaited += reading.rounds();
                gradient.nextWindow();
            }
        } else if (enough) {
            finish(gradient, reading);
        } else if (gradient.limit() + 1 < HALF * knee / leeway) {
            aim(gradient, UNDER_THE_KNEE * knee / leeway);
        }
    }

    private static boolean confirms(Baseline baseline, Latency seen) {
        Latency known = baseline.latency();
        return baseline.isProven() && !known.clearlyAbove(seen) && seen.typical() < CONFIRMS * known.typical();
    }

    /** Whether a service that was healthy is as slow with few calls as it was with many. */
    private boolean isSlowerButNotFull(Reading reading) {
        return doubt == Doubt.UNKNOWN
                && limitBefore > 0
                && reading.rounds() >= FEWEST_ROUNDS
                && reading.latency().agreesWith(busiest.latency());
    }

    private int patience(Reading reading) {
        if (alone) {
            return 0;
        }
        if (shared) {
            return SHARED_ROUNDS;
        }
        return reading.held() < SLOW_NANOS || doubt != Doubt.UNKNOWN ? PATIENCE_ROUNDS : FEWEST_ROUNDS;
    }

    private boolean hasEnough(Gradient gradient, Reading reading) {
        double precision = gradient.baseline.isProven()
                ? Math.max(Baseline.PRECISION, SHARE_OF_MARGIN * (Knee.usualMargin(reading.level()) - 1))
                : FIRST_PRECISION;
        long spent = gradient.now() - aimedAt;
        return reading.latency().error() <= precision
                || spent > (reading.count() >= MOST_ROUNDS * reading.level() ? BRIEF_NANOS : LONG_NANOS);
    }

    private void finish(Gradient gradient, Reading reading) {
        Latency before = gradient.baseline.latency();
        Latency seen = reading.latency();
        double knee = busiest.kneeAt(reading);
        boolean risen = seen.typical() > before.typical() * (1 + RISEN * Math.hypot(before.error(), seen.error()));
        if (risen && doubt != Doubt.UNKNOWN) {
            finishSlower(gradient, reading, knee);
        } else {
            gradient.baseline.measure(seen);
            double limit = knee * reading.gradient(gradient.target(knee));
            Cruise.start(gradient, Math.max(gradient.limit(), limit), Reason.PROBED);
        }
    }

    /** Takes a higher baseline, and undoes the cuts that did not lower latency. */
    private void finishSlower(Gradient gradient, Reading reading, double knee) {
        Latency seen = reading.latency();
        Latency before = gradient.baseline.latency();
        double margin = gradient.target(limitBefore).typical() / before.typical();
        if (doubt == Doubt.FASTER) {
            gradient.baseline.prove(before.blend(seen));
        } else {
            // It may be other gateways' queue. Believed in full, it would raise each one's target in turn, without end.
            double discounted = Math.max(1, seen.typical() / (margin * before.typical()));
            gradient.baseline.prove(alone ? seen : before.times(discounted));
        }
        boolean hadQueue = knee < UNDER_THE_KNEE * busiest.level();
        double limit = hadQueue ? Math.min(limitBefore, knee * reading.gradient(seen.times(margin))) : limitBefore;
        Cruise.start(
                gradient, Math.max(gradient.limit(), limit), doubt == Doubt.SLOWER ? Reason.SLOWER : Reason.PROBED);
    }
}
