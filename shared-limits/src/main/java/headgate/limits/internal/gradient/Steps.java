package headgate.limits.internal.gradient;

import org.jspecify.annotations.Nullable;

/** Works out each next limit of a {@link Cruise}: the gradient's step, which grows while there is capacity to find. */
final class Steps {
    /** Each window in a row that finds idle workers raises the step to this power, so that many are found soon. */
    private static final double ACCELERATION = 1.5;
    /** The step that is raised so is at least this. For streams the gradient's own is tiny. */
    private static final double LEAST_STEP = 1.02;
    /** One step at most doubles the limit, and with it the latency of plain calls. */
    private static final double LARGEST_OVERSHOOT = 2;
    /** A rise has found idle workers if this share of it turned into goodput. */
    private static final double GAIN = 0.6;
    /** Part of a call is rounded down more often than up, since at a small limit one more is a long queue. */
    private static final double ROUND_DOWN = 0.3;
    /** The limit rises by at least this share of a step, or rounding down would hold a small one for good. */
    private static final double CREEP = 0.25;

    private @Nullable Reading beforeRise;
    private int idleWindows;

    double nextLimit(Gradient gradient, Reading reading) {
        double limit = gradient.exactLimit();
        double step = step(gradient, reading);
        // Among gateways it would weigh most on the one with the smallest share.
        double down = gradient.knee.slope.company() == Company.SHARED ? 0 : ROUND_DOWN;
        if (step > 1) {
            double least = limit + CREEP * reading.level() * (step - 1);
            return Math.max(least, Math.min(limit * step, reading.level() * step - down));
        }
        // A limit that is not being used falls from what is used.
        double used = Math.max(reading.level(), Math.min(limit, reading.peak()));
        return Math.min(limit, used * step - down);
    }

    private double step(Gradient gradient, Reading reading) {
        boolean steep = gradient.knee.isSteep();
        // Where a service thrashes, latency moves by more than the limit does, so a whole step would overshoot.
        double step = Math.pow(reading.gradient(gradient.target()), steep ? 0.5 : 1);
        boolean idle = hasGained(reading, step > 1) || gradient.isEasy(reading.latency());
        idleWindows = idle && gradient.hasShed() ? idleWindows + 1 : 0;
        int streak = idleWindows - 1;
        if (streak <= 0) {
            return step;
        }
        double grown = Math.pow(Math.max(step, LEAST_STEP), Math.pow(ACCELERATION, streak));
        // A few streams too many multiply latency, so for them the bound widens only as the streak goes on.
        double bound = reading.crowding(Math.max(LARGEST_OVERSHOOT, streak - 1));
        return Math.min(grown, Math.min(LARGEST_OVERSHOOT, bound));
    }

    /** Whether goodput has risen with the limit. Unlike latency near the baseline, this holds if the baseline is off. */
    private boolean hasGained(Reading reading, boolean underTarget) {
        Reading before = beforeRise;
        boolean rose = before != null && reading.level() > before.level();
        boolean gained = underTarget && before != null && rose && reading.gainOver(before) > GAIN;
        if (!underTarget) {
            beforeRise = null;
        } else if (before == null || (rose && !gained)) {
            beforeRise = reading;
        }
        return gained;
    }
}
