package headgate.core.upstream;

import java.time.Duration;

/** How quickly one server has lately answered. Updated without a lock: a lost update is one answer fewer. */
final class Speed {
    /** Each answer moves the estimate this far, so it reflects the last dozen or so. */
    private static final double SMOOTHING = 0.125;
    /** One answer counts as at most this many times slower or quicker than the estimate. */
    private static final double LARGEST_RATIO = 4;
    /** Added to every latency, since smaller differences come from the network and not from load. */
    private static final long FLOOR_NANOS = Duration.ofMillis(2).toNanos();
    /** Servers that differ by less are taken for equal, so that noise does not skew their shares. */
    private static final double CLEAR_RATIO = 1.5;
    /** A slow server gets few calls, so its estimate lapses and it is tried again. */
    private static final long KNOWN_FOR_NANOS = Duration.ofSeconds(2).toNanos();

    /** An answer this close to an estimate this fresh is not noted, since a write costs every core that reads it. */
    private static final double SAME = 0.1;

    private static final long FRESH_NANOS = Duration.ofMillis(1).toNanos();

    private volatile double nanos;
    private volatile long answeredAt;

    void add(long latencyNanos, long now) {
        double seen = (double) (latencyNanos + FLOOR_NANOS);
        double before = nanos;
        double ratio = before == 0 ? 1 : Math.clamp(seen / before, 1 / LARGEST_RATIO, LARGEST_RATIO);
        if (before != 0 && Math.abs(ratio - 1) < SAME && now - answeredAt < FRESH_NANOS) {
            return;
        }
        // Close to a geometric mean, which a few costly calls do not sway.
        nanos = before == 0 ? seen : before * (1 + SMOOTHING * 2 * (ratio - 1) / (ratio + 1));
        answeredAt = now;
    }

    /** The estimate, or 0 if there is none. That of a server with calls in flight does not lapse. */
    double nanos(boolean busy, long now) {
        return busy || now - answeredAt < KNOWN_FOR_NANOS ? nanos : 0;
    }

    /** How many times longer the first estimate is than the second, or 1 if they do not clearly differ. */
    static double ratio(double first, double second) {
        boolean differ = first > 0 && second > 0 && (first > CLEAR_RATIO * second || second > CLEAR_RATIO * first);
        return differ ? first / second : 1;
    }
}
