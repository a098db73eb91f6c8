package headgate.perf.load;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * What a {@link LimitedService} can do.
 *
 * @param workers how many requests it works on at once
 * @param work the mean time that one takes
 * @param spread the sigma of that time's log-normal distribution; 0 makes it constant
 */
public record Capacity(int workers, Duration work, double spread) {
    /** Answers at once. */
    public static final Capacity UNLIMITED = unlimited(Duration.ZERO);

    public Capacity {
        if (workers < 1 || work.isNegative() || spread < 0) {
            throw new IllegalArgumentException("a service needs a worker, and no negative time or spread");
        }
    }

    /** Takes exactly {@code work} over each request, however many there are. */
    public static Capacity unlimited(Duration work) {
        return new Capacity(Integer.MAX_VALUE, work, 0);
    }

    /** The most requests that it can finish in a second. */
    public double perSecond() {
        return workers * 1e9 / work.toNanos();
    }

    long drawNanos(RandomGenerator random) {
        return (long) (work.toNanos() * Math.exp(spread * random.nextGaussian() - spread * spread / 2));
    }
}
