package headgate.limits.internal.gradient;

import org.jspecify.annotations.Nullable;

/** Overload: the limit follows the gradient, which holds a short queue at the service and so keeps it busy. */
final class Cruise implements Phase {
    /** A limit that has moved by this factor may be following a change of speed, not of capacity. */
    private static final double DRIFT = 1.35;
    /** The settled limit rises by this share of a higher one in each window: too slowly to follow noise. */
    private static final double SETTLING = 0.2;
    /** A first cut that leaves less than this share of the goodput, and latency still high, has failed. */
    private static final double FAILED_CUT = 0.7;
    /** A service that has become slower keeps this share of its settled limit. */
    private static final double KEPT = 0.7;
    /** The overload is over after this many rounds of prompt answers with nothing shed. */
    private static final int CALM_ROUNDS = 32;
    /** Each window in a row that finds spare capacity raises the step to this power, so that much is found soon. */
    private static final double ACCELERATION = 1.5;
    /** The step that is raised so. Where calls hold their permits far longer than their latency, it would be tiny. */
    private static final double LEAST_STEP = 1.04;
    /** One step at most doubles the limit, so an overshoot at most doubles latency. */
    private static final double LARGEST_STEP = 2;
    /** Part of a call is rounded down more often than up, since at a small limit one more is a long queue. */
    private static final double ROUND_DOWN = 0.3;
    /** A service that thrashes must show spare capacity in this many windows before the steps grow. */
    private static final int WARY = 5;
    /** The limit rises by at least this share of a step, or rounding down would hold a small one for good. */
    private static final double CREEP = 0.25;
    /** A cut can have failed only if it left less than this share of the calls in flight. */
    private static final double REAL_CUT = 0.6;

    private final double firstLimit;
    /** Whether cuts have failed to lower latency, so that no more are made. */
    private final boolean held;

    private @Nullable Alarm alarm;
    /** The limit that has been keeping latency on target. */
    private double settled;

    private boolean wasSlow;
    private int easyWindows;
    private double calmRounds;

    private Cruise(double limit, @Nullable Alarm alarm, boolean held) {
        this.firstLimit = limit;
        this.settled = limit;
        this.alarm = alarm;
        this.held = held;
        wasSlow = alarm != null;
    }

    /** Starts from a limit that was worked out from the baseline. */
    static void start(Gradient gradient, double limit, Reason why) {
        gradient.enter(new Cruise(limit, null, false), limit, why);
    }

    /** Starts with a cut, on the assumption that the service is full and as fast as before. */
    static void start(Gradient gradient, Alarm alarm) {
        Reading reading = alarm.reading();
        Latency target = gradient.target(reading.levelFor(gradient.baseline.latency()));
        double limit = Math.max(
                reading.levelFor(target),
                Math.min(0.5 * reading.level(), reading.throughput() * (target.typical() + gradient.surplusNanos())));
        gradient.enter(new Cruise(limit, alarm, false), limit, Reason.ABOVE_TARGET);
    }

    /** Starts for a service that has become slower. It has as many workers as before, so the limit is not cut. */
    static void hold(Gradient gradient, double limit) {
        gradient.enter(new Cruise(limit, null, true), limit, Reason.SLOWER);
    }

    double settled() {
        return settled;
    }

    boolean isHeld() {
        return held;
    }

    @Override
    public String name() {
        return "cruise";
    }

    @Override
    public boolean isOverload() {
        return true;
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        Latency seen = reading.latency();
        Latency target = gradient.target();
        double limit = gradient.exactLimit();
        boolean slow = seen.clearlyAbove(target);
        if (!slow && !reading.isPreciseFor(limit) && !(reading.isWhole() && target.clearlyAbove(seen))) {
            return;
        }
        boolean maybeFreeze = slow && !wasSlow;
        boolean jumped = slow && seen.typical() > Probe.JUMP * target.typical();
        boolean pressed = gradient.hasShed() && reading.fills(limit);
        // The service has become faster, or another gateway is probing it too.
        boolean belowBaseline = pressed && gradient.baseline.latency().clearlyAbove(seen);
        wasSlow = slow;
        calmRounds = gradient.hasShed() || seen.typical() > target.typical()
                ? 0
                : calmRounds + reading.count() / reading.round(limit);
        gradient.trials.count(reading, pressed);
        if (!slow && alarm != null) {
            alarm = null;
            settled = limit;
        } else if ((!held || gradient.company == Company.ALONE) && limit > settled) {
            settled += SETTLING * (limit - settled);
        }
        double next = slow || reading.fills(limit) ? nextLimit(gradient, reading) : limit;

        if (calmRounds > CALM_ROUNDS) {
            gradient.enter(new Open(reading, true), limit, Reason.KEEPING_UP);
        } else if (maybeFreeze) {
            gradient.enter(this, limit, Reason.ABOVE_TARGET);
        } else if (alarm != null
                && jumped
                && reading.level()
                        < FAILED_CUT
                                * Math.min(
                                        REAL_CUT * alarm.reading().level(),
                                        alarm.reading().kneeAt(reading))) {
            Probe.afterFailedCut(gradient, alarm, reading);
        } else if (hasDrifted(next, limit) || (held && seen.clearlyAbove(target.times(Probe.JUMP))) || belowBaseline) {
            Probe.interrupt(
                    gradient,
                    reading,
                    alarm == null ? settled : 0,
                    jumped && !(held && gradient.company == Company.ALONE));
        } else if (pressed && (held || !slow) && gradient.trials.isDue() && Trial.suits(gradient, reading)) {
            Trial.start(gradient, this);
        } else {
            gradient.enter(this, next, next > limit ? Reason.BELOW_TARGET : Reason.ABOVE_TARGET);
        }
    }

    private double nextLimit(Gradient gradient, Reading reading) {
        double limit = gradient.exactLimit();
        double step = step(gradient, reading);
        if (step > 1) {
            return Math.max(
                    limit + CREEP * reading.level() * (step - 1),
                    Math.min(limit * step, reading.level() * step - ROUND_DOWN));
        }
        // A limit that is not being used falls from what is used.
        double used = Math.max(reading.level(), Math.min(limit, reading.peak()));
        return Math.min(
                limit,
                Math.max(
                        used * step - ROUND_DOWN, held ? (gradient.company == Company.ALONE ? 1 : KEPT) * settled : 0));
    }

    /** The factor for the limit. Latency that stays near the baseline as the limit rises means capacity to find. */
    private double step(Gradient gradient, Reading reading) {
        Latency target = gradient.target();
        // Where a service thrashes, latency moves by more than the limit does, so a whole step would overshoot.
        double step = Math.pow(reading.gradient(target), gradient.knee == Knee.STEEP ? 0.5 : 1);
        easyWindows = gradient.isEasy(reading.latency()) && gradient.hasShed() ? easyWindows + 1 : 0;
        int streak = easyWindows - (gradient.knee == Knee.STEEP ? WARY : 1);
        return streak > 0
                ? Math.min(
                        reading.crowding(LARGEST_STEP),
                        Math.pow(Math.max(step, LEAST_STEP), Math.pow(ACCELERATION, streak)))
                : step;
    }

    /** Whether the limit has moved so far that the speed may have changed. */
    private boolean hasDrifted(double next, double limit) {
        return next + 1 < settled / DRIFT || (next - 1 > firstLimit * DRIFT && next < limit);
    }
}
