package headgate.perf.load;

import java.util.Arrays;
import org.HdrHistogram.Histogram;

/** Counts of outcomes, with the latency of all requests that were answered well or given up on. Thread-safe. */
public final class Tally implements Recorder {
    private final long[] counts = new long[Outcome.values().length];
    private final Histogram micros = new Histogram(3);

    @Override
    @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
    public synchronized void record(long dueNanos, long latencyNanos, Outcome outcome) {
        counts[outcome.ordinal()]++;
        // Leaving the late ones out would make a drowning service look quick.
        if (outcome == Outcome.OK || outcome == Outcome.LATE) {
            micros.recordValue(latencyNanos / 1000);
        }
    }

    /** Returns what was recorded so far, and starts again from nothing. */
    public synchronized Tally take() {
        Tally taken = new Tally();
        taken.add(this);
        Arrays.fill(counts, 0);
        micros.reset();
        return taken;
    }

    /** Adds a tally that nothing records into any more. */
    public synchronized void add(Tally other) {
        for (int i = 0; i < counts.length; i++) {
            counts[i] += other.counts[i];
        }
        micros.add(other.micros);
    }

    @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
    public synchronized long count(Outcome outcome) {
        return counts[outcome.ordinal()];
    }

    public synchronized long total() {
        return Arrays.stream(counts).sum();
    }

    /** The latency at a percentile from 0 to 100, or 0 where there is none. */
    public synchronized double millisAt(double percentile) {
        return micros.getValueAtPercentile(percentile) / 1000.0;
    }

    public synchronized double meanMillis() {
        return micros.getMean() / 1000;
    }
}
