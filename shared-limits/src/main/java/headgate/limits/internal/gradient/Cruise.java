package headgate.limits.internal.gradient;

import org.jspecify.annotations.Nullable;

/** Overload: the limit follows the gradient, which holds a short queue at the service and so keeps it busy. */
final class Cruise implements Phase {
    /** A limit or a latency that has moved by this factor may be following a change of speed, not of capacity. */
    private static final double DRIFT = 1.35;
    /** The settled limit rises by this share of a higher one in each window: too slowly to follow noise. */
    private static final double SETTLING = 0.2;
    /** A cut by more calls than this waits for a second slow window, since the first may have been a freeze. */
    private static final double SMALL_CUT = 1.2;
    /** The overload is over after this many rounds of prompt answers with nothing shed. */
    private static final int CALM_ROUNDS = 32;

    private final Steps steps = new Steps();
    private final double firstLimit;
    /** Whether the service has become slower, so that cuts would only leave workers idle. */
    private final boolean slower;

    /** What caused the first cut, until latency is on target. */
    private @Nullable Alarm alarm;
    /** The limit that has been keeping latency on target. */
    private double settled;

    private boolean wasSlow;
    private double calmRounds;

    private Cruise(double limit, @Nullable Alarm alarm, boolean slower) {
        this.firstLimit = limit;
        this.settled = limit;
        this.alarm = alarm;
        this.slower = slower;
        wasSlow = alarm != null;
    }

    /** Starts from a limit that a probe has worked out. */
    static void start(Gradient gradient, double limit, Reason why) {
        new Cruise(limit, null, why == Reason.SLOWER).begin(gradient, why);
    }

    /** Starts with a cut, on the assumption that the service is full and as fast as before. */
    static void start(Gradient gradient, Alarm alarm) {
        Reading reading = alarm.reading();
        Latency target = gradient.target(reading.levelFor(gradient.baseline.latency()));
        // Behind a long queue all calls of a mix take about as long, which would make the cut too deep.
        double forUsualMix = reading.throughput() * (target.typical() + gradient.surplusNanos());
        double limit = Math.max(reading.levelFor(target), Math.min(reading.level() / 2, forUsualMix));
        new Cruise(limit, alarm, false).begin(gradient, Reason.ABOVE_TARGET);
    }

    private void begin(Gradient gradient, Reason why) {
        gradient.knee.slope.interrupt();
        gradient.enter(this, firstLimit, why);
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
        boolean turnedSlow = slow && !wasSlow;
        boolean pressed = gradient.hasShed() && reading.fills(limit);
        boolean calm = !gradient.hasShed() && seen.typical() <= target.typical();
        wasSlow = slow;
        calmRounds = calm ? calmRounds + reading.count() / reading.round(limit) : 0;
        if (pressed && alarm == null) {
            gradient.knee.addFull(reading, target);
        }
        settle(limit, slow);

        boolean holding = slower && gradient.knee.slope.company() == Company.ALONE;
        double stepped = slow || reading.fills(limit) ? steps.nextLimit(gradient, reading) : limit;
        double next = holding ? Math.max(stepped, Math.min(limit, settled)) : stepped;
        boolean farTooSlow = slow && seen.typical() > DRIFT * target.typical();
        boolean hasSunk = next + 1 < settled / DRIFT || (holding && seen.clearlyAbove(target.times(DRIFT)));
        boolean hasPeaked = next - 1 > firstLimit * DRIFT && next < limit;
        // The service has become faster, or another gateway is probing it and this one should join in.
        boolean belowBaseline = pressed && gradient.baseline.latency().clearlyAbove(seen);

        if (calmRounds > CALM_ROUNDS) {
            gradient.enter(new Open(reading, true), limit, Reason.KEEPING_UP);
        } else if (turnedSlow && limit - stepped > SMALL_CUT) {
            gradient.enter(this, limit, Reason.ABOVE_TARGET);
        } else if (alarm != null && farTooSlow && alarm.cutHasFailed(reading)) {
            Probe.afterFailedCut(gradient, alarm, reading);
        } else if (hasSunk && alarm == null) {
            Probe.checkForSlowdown(gradient, reading, settled);
        } else if (hasSunk || hasPeaked || belowBaseline) {
            Probe.check(gradient, reading);
        } else {
            gradient.enter(this, next, next > limit ? Reason.BELOW_TARGET : Reason.ABOVE_TARGET);
        }
    }

    private void settle(double limit, boolean slow) {
        if (!slow && alarm != null) {
            alarm = null;
            settled = limit;
        } else if (limit > settled) {
            settled += SETTLING * (limit - settled);
        }
    }
}
