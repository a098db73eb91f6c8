package headgate.perf.load;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;

/** When requests are due, whatever became of the earlier ones. Each instance serves one load. */
public final class Arrivals {
    /** The rate is read at least this often, so that a change takes effect even while it is near zero. */
    private static final double SLICE_SECONDS = 0.01;

    private final DoubleUnaryOperator rate;
    private final double endSeconds;
    private final DoubleSupplier gaps;
    private double now;
    private double owed;

    private Arrivals(DoubleUnaryOperator rate, Duration length, DoubleSupplier gaps) {
        this.rate = rate;
        this.endSeconds = length.toSeconds() + length.toNanosPart() / 1e9;
        this.gaps = gaps;
        this.owed = gaps.getAsDouble();
    }

    /**
     * Poisson arrivals, as from many independent users. The same on every run.
     *
     * @param rate requests a second, given the seconds since the start
     */
    public static Arrivals random(DoubleUnaryOperator rate, Duration length) {
        return random(rate, length, 1);
    }

    /** Arrivals with different seeds are independent. */
    public static Arrivals random(DoubleUnaryOperator rate, Duration length, long seed) {
        return new Arrivals(rate, length, new SplittableRandom(seed)::nextExponential);
    }

    /** Evenly spaced arrivals, which never burst above the rate. */
    public static Arrivals even(DoubleUnaryOperator rate, Duration length) {
        return new Arrivals(rate, length, () -> 1);
    }

    /** Moves on by at most one slice, and says whether a request is due at the new {@link #nanos()}. */
    boolean advance() {
        double perSecond = Math.max(0, rate.applyAsDouble(now));
        if (perSecond * SLICE_SECONDS <= owed) {
            owed -= perSecond * SLICE_SECONDS;
            now += SLICE_SECONDS;
            return false;
        }
        now += owed / perSecond;
        owed = gaps.getAsDouble();
        return true;
    }

    long nanos() {
        return (long) (now * 1e9);
    }

    boolean isOver() {
        return now > endSeconds;
    }
}
