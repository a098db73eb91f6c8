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
    /** The deepest step, which other gateways notice and join. */
    private static final double DEEP = 0.33;
    /** Calls that time out do not show where the knee is, so the step keeps this share. */
    private static final double BLIND = 0.5;

    /** Where answers are noisy, the baseline is taken after this many limits' worth, since a probe costs goodput. */
    private static final int MOST_ROUNDS = 8;
    /** A step that is shorter than this has cost too little to be cut short. */
    private static final long BRIEF_NANOS = 1_000_000_000;
    /** Where answers are few, one round will do after this long. */
    private static final long LONG_NANOS = 4_000_000_000L;

    /** Latency within this multiple of the baseline, after a cut that lowered it, confirms the baseline at once. */
    private static final double CONFIRMS = 1.1;
    /** The service seems slower if the baseline has risen by this many standard errors. */
    private static final double RISEN = 2;

    /** Whether the probe asks if a service that is known to be full has become slower. */
    private final boolean suspectsSlowdown;
    /** The limit to go back to if cuts do not lower latency, or 0. */
    private final double limitBefore;

    private final Company company;

    /** The reading with the most throughput, from which the knee is worked out. */
    private Reading busiest;

    private long steppedAt;
    private double roundsWaited;

    private Probe(Gradient gradient, Reading busiest, boolean suspectsSlowdown, double limitBefore) {
        this.busiest = busiest;
        this.suspectsSlowdown = suspectsSlowdown;
        this.limitBefore = limitBefore;
        company = gradient.knee.slope.company();
        steppedAt = gradient.now();
    }

    /** Looks for a baseline that is no more than a guess. */
    static void start(Gradient gradient, Alarm alarm) {
        if (!gradient.baseline.isKnown()) {
            gradient.baseline.guess(alarm.reading().latency());
        }
        new Probe(gradient, alarm.reading(), false, alarm.healthyLimit()).stepDown(gradient, alarm.reading(), 0);
    }

    /** Takes a cut that has not brought latency down as the first step. */
    static void afterFailedCut(Gradient gradient, Alarm alarm, Reading afterCut) {
        Probe probe = new Probe(gradient, alarm.reading(), false, alarm.healthyLimit());
        gradient.steer(probe, gradient.limit(), Reason.PROBING);
        probe.onReading(gradient, afterCut);
    }

    /** Checks the baseline that a cruise has been steering by. */
    static void check(Gradient gradient, Reading trigger) {
        new Probe(gradient, trigger, false, 0).leaveCruise(gradient);
    }

    /** Checks whether a limit that has sunk from where it had settled was following a slower service. */
    static void checkForSlowdown(Gradient gradient, Reading trigger, double settledLimit) {
        new Probe(gradient, trigger, true, settledLimit).leaveCruise(gradient);
    }

    private void leaveCruise(Gradient gradient) {
        stepDown(gradient, busiest, company == Company.ALONE ? SHALLOW : DEEP);
    }

    /** Goes under the knee that the present baseline implies, but keeps at least this share of the calls in flight. */
    private void stepDown(Gradient gradient, Reading reading, double leastShare) {
        double toKnee = Math.min(1, reading.gradient(gradient.baseline.latency()));
        double share = Math.max(leastShare, reading.timedOut() ? BLIND : UNDER_THE_KNEE * toKnee);
        double level = Math.min(gradient.limit(), reading.level());
        steppedAt = gradient.now();
        gradient.enter(this, Math.floor(Math.min(level - 1, share * level) + 0.25), Reason.PROBING);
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
        boolean fell = busiest.latency().clearlyAbove(seen);
        boolean slow = seen.clearlyAbove(gradient.baseline.latency());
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
            stepDown(gradient, reading, DEEP);
        } else if (slow && isSlowerButNotFull(reading)) {
            gradient.baseline.guess(seen);
            gradient.enter(new Open(reading, false), limitBefore, Reason.SLOWER_NOT_FULL);
        } else if (slow && roundsWaited < company.roundsToWait(reading, gradient.target())) {
            if (reading.rounds() >= Company.FEWEST_ROUNDS) {
                roundsWaited += reading.rounds();
                gradient.nextWindow();
            }
        } else if (enough) {
            finish(gradient, reading);
        }
    }

    /** A guess can be confirmed too, if it was made while the service was healthy. */
    private boolean confirms(Baseline baseline, Latency seen) {
        Latency known = baseline.latency();
        return (baseline.isProven() || limitBefore > 0)
                && !known.clearlyAbove(seen)
                && seen.typical() < CONFIRMS * known.typical();
    }

    /** Whether a service that was healthy is as slow with few calls as it was with many. */
    private boolean isSlowerButNotFull(Reading reading) {
        return !suspectsSlowdown
                && limitBefore > 0
                && reading.rounds() >= Company.FEWEST_ROUNDS
                && reading.latency().agreesWith(busiest.latency());
    }

    private boolean hasEnough(Gradient gradient, Reading reading) {
        long spent = gradient.now() - steppedAt;
        return reading.latency().error() <= Baseline.PRECISION
                || spent > (reading.count() >= MOST_ROUNDS * reading.level() ? BRIEF_NANOS : LONG_NANOS);
    }

    private void finish(Gradient gradient, Reading reading) {
        Latency before = gradient.baseline.latency();
        Latency seen = reading.latency();
        boolean risen = seen.typical() > before.typical() * (1 + RISEN * Math.hypot(before.error(), seen.error()));
        if (risen && suspectsSlowdown) {
            gradient.baseline.prove(company.believe(seen, before, gradient.target(limitBefore)));
            // It has as many workers as before, so the cuts are undone.
            Cruise.start(gradient, limitBefore, Reason.SLOWER);
            return;
        }
        if (risen && company == Company.SHARED && gradient.baseline.isProven()) {
            gradient.baseline.prove(company.believe(seen, before, gradient.target()));
        } else {
            gradient.baseline.measure(seen);
        }
        double knee = busiest.kneeAt(reading);
        double limit = knee * reading.gradient(gradient.target(knee));
        Cruise.start(gradient, Math.max(gradient.limit(), limit), Reason.PROBED);
    }
}
