package headgate.limits.internal.gradient;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the kind of {@link Knee}, by comparing goodput at two limits. A coin picks the limit for each short spell, so
 * that neither a drifting service nor another gateway's trial can pass for the effect of this one.
 *
 * <p>The gain is the share of added calls in flight that turns into goodput: 0 at a sharp knee.
 */
final class Trial implements Phase {
    /** The higher limit is this multiple of the lower. */
    private static final double HIGHER = 1.35;
    /** A spell lasts this many rounds. */
    private static final int SPELL_ROUNDS = 6;
    /** Below this gain the service thrashes. */
    private static final double LOSS = -0.18;
    /** Above this gain a longer queue is worth its latency. */
    private static final double WORTHWHILE = 0.15;
    /** A gain above this is taken from other gateways, or is spare capacity that a cruise finds by itself. */
    private static final double ALL = 0.75;
    /** Calls whose spread is under this share of the usual have all waited in one queue. */
    private static final double NARROWER = 0.88;
    /** A higher limit that raises latency by less than this factor has found idle workers. */
    private static final double FLAT = 1.03;
    /** Under this limit, the time between an answer and the next call hides the effect of a queue. */
    private static final int SMALLEST_LIMIT = 12;
    /** A trial ends when the gain is this many standard errors from each of those. */
    private static final double CLEAR = 2;
    /** But each limit is tried for at least this many rounds. */
    private static final int FEWEST_ROUNDS = 12;
    /** It ends after this many rounds in any case. */
    private static final int MOST_ROUNDS = 120;
    /** Where the typical call takes less than this share of the mean time held, a longer queue would multiply it. */
    private static final double EVEN = 0.7;

    /** When the next trial is due: early in a steady overload, and then seldom. */
    static final class Schedule {
        private static final double FIRST_PAUSE_ROUNDS = 30;
        private static final double LONGEST_PAUSE_ROUNDS = 20_000;
        private static final double BACK_OFF = 64;

        private double pause = FIRST_PAUSE_ROUNDS;
        private double left = pause;

        void count(Reading reading, boolean overloaded) {
            left = overloaded ? left - reading.rounds() : Math.max(left, FIRST_PAUSE_ROUNDS);
        }

        void advance() {
            left = 0;
        }

        boolean isDue() {
            return left <= 0;
        }

        private void postpone(boolean finished) {
            pause = Math.min(LONGEST_PAUSE_ROUNDS, pause * (finished ? BACK_OFF : 2));
            left = pause;
        }
    }

    private final Cruise cruise;
    private final double limitBefore;
    private final long lowerLimit;
    private final SplittableRandom coin;
    private boolean raised;
    private @Nullable Reading lower;
    private @Nullable Reading higher;

    private Trial(Gradient gradient, Cruise cruise) {
        this.cruise = cruise;
        limitBefore = Math.max(gradient.exactLimit(), cruise.isHeld() ? cruise.settled() : 0);
        lowerLimit = Math.round(gradient.knee == Knee.SOFT ? limitBefore / HIGHER : limitBefore);
        coin = new SplittableRandom(gradient.now());
    }

    static boolean suits(Gradient gradient, Reading reading) {
        return gradient.limit() >= SMALLEST_LIMIT
                && reading.latency().typical() > EVEN * reading.held()
                && !gradient.isHeldDown()
                && !gradient.isEasy(reading.latency());
    }

    static void start(Gradient gradient, Cruise cruise) {
        new Trial(gradient, cruise).toss(gradient);
    }

    private void toss(Gradient gradient) {
        raised = !raised && coin.nextBoolean();
        gradient.enter(this, raised ? Math.ceil(HIGHER * (double) lowerLimit) : (double) lowerLimit, Reason.TRYING);
    }

    @Override
    public String name() {
        return "trial";
    }

    @Override
    public boolean isOverload() {
        return true;
    }

    @Override
    public void onReading(Gradient gradient, Reading reading) {
        if (reading.rounds() < SPELL_ROUNDS) {
            return;
        }
        Latency seen = reading.latency();
        boolean changed = seen.clearlyAbove(gradient.target().times(Probe.JUMP))
                || gradient.baseline.latency().clearlyAbove(seen);
        changed |= gradient.isEasy(seen.times(1 + 2 * seen.error()));
        changed |= lower != null
                && (seen.clearlyAbove(lower.latency().times(1.1))
                        || lower.latency().clearlyAbove(seen.times(1.1)));
        if ((raised ? gradient.isEasy(seen) : changed) || !reading.fills(gradient.limit())) {
            gradient.trials.postpone(false);
            gradient.enter(cruise, limitBefore, Reason.TRIED);
            return;
        }
        if (raised && lower != null && seen.typical() < FLAT * lower.latency().typical()) {
            gradient.trials.postpone(false);

            gradient.baseline.prove(gradient.baseline.latency().blend(seen));
            Cruise.start(gradient, reading.level(), Reason.TRIED);
            return;
        }
        if (raised) {
            higher = higher == null ? reading : higher.plus(reading);
        } else {
            lower = lower == null ? reading : lower.plus(reading);
        }
        if (raised || lower == null || higher == null) {
            toss(gradient);
        } else {
            judge(gradient, lower, higher, seen.error() * Math.sqrt(reading.count()));
        }
    }

    private void judge(Gradient gradient, Reading low, Reading high, double noise) {
        double added = Math.log(high.level() / low.level());
        double gain = Math.log(high.throughput() / low.throughput()) / added;
        double error = noise * Math.sqrt(1.0 / low.count() + 1.0 / high.count()) / added;
        double nearest = Math.min(Math.abs(gain - LOSS), Math.abs(gain - WORTHWHILE));
        boolean brief = Math.min(low.rounds(), high.rounds()) < FEWEST_ROUNDS;
        if ((brief || nearest < CLEAR * error) && low.rounds() + high.rounds() < MOST_ROUNDS) {
            toss(gradient);
            return;
        }
        // One queue delays every call alike, which narrows their spread. Where some workers stand idle, some calls are
        // as quick as ever.
        boolean shared = gain > WORTHWHILE && (gain > ALL || high.spread() < NARROWER * gradient.baseline.spread());
        Knee found = gain < LOSS ? Knee.STEEP : gain > WORTHWHILE && !shared ? Knee.SOFT : Knee.SHARP;
        gradient.trials.postpone(found == gradient.knee && nearest >= CLEAR * error);
        gradient.company = shared ? Company.SHARED : Company.ALONE;
        if (found == Knee.SHARP && !shared && cruise.isHeld()) {
            // The queue is ours and no longer than before, so the service itself is slower.
            Latency before = gradient.baseline.latency();
            gradient.baseline.prove(before.times(Math.max(
                    1, low.latency().typical() / gradient.target(limitBefore).typical())));
        }
        if (found == gradient.knee) {
            gradient.enter(cruise, limitBefore, Reason.TRIED);
        } else {
            gradient.knee = found;
            Cruise.start(gradient, (found == Knee.SOFT ? high : low).level(), Reason.TRIED);
        }
    }
}
