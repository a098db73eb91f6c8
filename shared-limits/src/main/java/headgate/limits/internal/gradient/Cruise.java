package headgate.limits.internal.gradient;

/** Overload: the limit follows the gradient, which holds a short queue at the service and so keeps it busy. */
final class Cruise implements Phase {
    /** A limit that has moved by this factor may be following a change of speed, not of capacity. */
    private static final double DRIFT = 1.4;
    /** The overload is over after this many limits' worth of prompt answers with nothing shed. */
    private static final int CALM_ROUNDS = 32;
    /** Each window in a row that finds spare capacity raises the step to this power, so that much is found soon. */
    private static final double ACCELERATION = 1.5;
    /** One step at most doubles the limit, so an overshoot at most doubles latency. */
    private static final double LARGEST_STEP = 2;

    private boolean wasSlow;
    private int easyWindows;
    private long calmAnswers;

    Cruise(boolean wasSlow) {
        this.wasSlow = wasSlow;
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
        wasSlow = slow;
        if (!slow) {
            gradient.setHealthyLimit(0);
        }
        calmAnswers = gradient.hasShed() || seen.typical() > target.typical() ? 0 : calmAnswers + reading.count();
        double step = step(gradient, reading);
        // A limit that is not being used does not rise, and falls from what is used.
        double next = step > 1
                ? Math.max(limit, Math.min(limit, reading.level() + 0.5) * step)
                : Math.min(limit, reading.peak()) * step;
        double settled = gradient.settledLimit();
        boolean drifted = next + 1 < settled / DRIFT || (next - 1 > settled * DRIFT && step < 1);
        // The service has become faster, or another gateway is probing it too.
        boolean belowBaseline = gradient.baseline.latency().clearlyAbove(seen) && gradient.hasShed();

        if (calmAnswers > (long) CALM_ROUNDS * gradient.limit()) {
            gradient.enter(new Open(reading, true), limit, Reason.KEEPING_UP);
        } else if (maybeFreeze) {
            gradient.enter(this, limit, Reason.ABOVE_TARGET);
        } else if (drifted || belowBaseline) {
            Probe.start(gradient, reading);
        } else {
            gradient.enter(this, next, next > limit ? Reason.BELOW_TARGET : Reason.ABOVE_TARGET);
        }
    }

    /** The factor for the limit. Latency that stays near the baseline as the limit rises means capacity to find. */
    private double step(Gradient gradient, Reading reading) {
        Latency target = gradient.target();
        double halfway = Math.sqrt(gradient.baseline.latency().typical() * target.typical());
        easyWindows = reading.latency().typical() < halfway && gradient.hasShed() ? easyWindows + 1 : 0;
        double step = reading.gradient(target);
        return easyWindows > 1 ? Math.min(LARGEST_STEP, Math.pow(step, Math.pow(ACCELERATION, easyWindows - 1))) : step;
    }
}
