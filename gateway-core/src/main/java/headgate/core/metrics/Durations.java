package headgate.core.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * A histogram with fixed buckets that records in two additions. A metrics library's would have to be loaded before
 * the first request.
 */
final class Durations {
    private static final long[] BOUNDS = LongStream.of(
                    1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000)
            .map(millis -> millis * 1_000_000)
            .toArray();

    private final LongAdder[] buckets = Adders.of(BOUNDS.length + 1);

    /** In nanoseconds, 5,000 calls in flight would overflow the sum in three weeks. */
    private final LongAdder micros = new LongAdder();

    void record(long nanos) {
        int bucket = 0;
        while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
            bucket++;
        }
        buckets[bucket].increment();
        if (nanos > 0) {
            micros.add(nanos / 1000);
        }
    }

    /** Each bucket's inclusive upper bound; the last is infinite. */
    static double[] boundsInSeconds() {
        double[] seconds = new double[BOUNDS.length + 1];
        Arrays.setAll(seconds, i -> i < BOUNDS.length ? BOUNDS[i] / 1e9 : Double.POSITIVE_INFINITY);
        return seconds;
    }

    /** The samples in each bucket, not cumulative. */
    long[] counts() {
        return Arrays.stream(buckets).mapToLong(LongAdder::sum).toArray();
    }

    Span total() {
        return new Span(Arrays.stream(counts()).sum(), micros.sum());
    }

    /** How many durations there were, and their sum. */
    record Span(long count, long micros) {
        static final Span NONE = new Span(0, 0);

        Span plus(Span other, int sign) {
            return new Span(count + sign * other.count, micros + sign * other.micros);
        }

        /** NaN where there were none. */
        double meanMillis() {
            return count == 0 ? Double.NaN : micros / 1000.0 / count;
        }
    }
}
