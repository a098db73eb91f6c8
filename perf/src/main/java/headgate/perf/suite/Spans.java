package headgate.perf.suite;

import headgate.perf.load.Outcome;
import headgate.perf.load.Recorder;
import headgate.perf.load.Tally;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Sorts requests into equal spans of time, by when they were due. */
final class Spans implements Recorder {
    private final long spanNanos;
    private final List<Tally> tallies;

    Spans(Duration span, int count) {
        spanNanos = span.toNanos();
        tallies = Stream.generate(Tally::new).limit(count).toList();
    }

    @Override
    public void record(long dueNanos, long latencyNanos, Outcome outcome) {
        get((int) Math.min(dueNanos / spanNanos, tallies.size() - 1)).record(dueNanos, latencyNanos, outcome);
    }

    Tally get(int index) {
        return tallies.get(index);
    }

    /** The spans from {@code first} to the last, together. */
    Tally from(int first) {
        Tally sum = new Tally();
        tallies.subList(first, tallies.size()).forEach(sum::add);
        return sum;
    }

    /** Sleeps until {@code offset} after {@code startNanos}, so that a loop of sleeps does not drift. */
    static void sleepUntil(long startNanos, Duration offset) throws InterruptedException {
        Thread.sleep(offset.minusNanos(System.nanoTime() - startNanos));
    }
}
