package headgate.core.call;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * How late the gateway itself runs, as when its CPU is starved or it collects garbage. An empty task is sent, again and
 * again, the way that a request's work goes, and the time that it takes to run is the delay.
 */
public final class OwnDelay {
    /** How often to call {@link #probe} while there are calls. */
    public static final Duration EVERY = Duration.ofMillis(10);

    /** Timers are this imprecise on an idle machine. */
    private static final long NOISE_NANOS = Duration.ofMillis(1).toNanos();
    /** A delay is remembered for at least this long, and at most twice that. */
    private static final long MEMORY_NANOS = Duration.ofMillis(250).toNanos();
    /** The gateway is the bottleneck once it is this late on average. */
    private static final long BOTTLENECK_NANOS = Duration.ofMillis(10).toNanos();

    private static final long AVERAGED_NANOS = Duration.ofSeconds(2).toNanos();

    private final LongSupplier clock;
    private volatile boolean expected;
    private volatile long dueAt;
    private volatile boolean running;
    private volatile long peakNanos;
    private volatile long earlierPeakNanos;
    private volatile double meanNanos;
    private long peakSince;
    private long measuredAt;

    OwnDelay(LongSupplier clock) {
        this.clock = clock;
    }

    /**
     * Sends the next task, unless the last has yet to run. One thread calls this.
     *
     * @param nextInNanos how long that thread will sleep before it calls again
     */
    public void probe(Executor requestThreads, long nextInNanos) {
        if (running) {
            return;
        }
        long now = clock.getAsLong();
        long due = expected ? dueAt : now;
        running = true;
        requestThreads.execute(() -> measured(due, now + nextInNanos));
    }

    private void measured(long due, long nextDue) {
        long now = clock.getAsLong();
        long delay = Math.max(0, now - due);
        if (!expected || now - peakSince >= MEMORY_NANOS) {
            earlierPeakNanos = peakNanos;
            peakNanos = 0;
            peakSince = now;
        }
        peakNanos = Math.max(peakNanos, delay);
        double weight = expected ? Math.min(1, (double) (now - measuredAt) / AVERAGED_NANOS) : 0;
        double mean = meanNanos;
        meanNanos = mean + weight * (delay - mean);
        measuredAt = now;
        // After a late probe, the next is due one period from now, and not at a time that has passed.
        dueAt = nextDue - now > 0 ? nextDue : now + EVERY.toNanos();
        expected = true;
        running = false;
    }

    /** The longest recent delay. It includes a probe that is overdue, so a pause counts as soon as it is over. */
    public long peakNanos() {
        long overdue = expected ? clock.getAsLong() - dueAt : 0;
        long peak = Math.max(overdue, Math.max(peakNanos, earlierPeakNanos));
        return peak < NOISE_NANOS ? 0 : peak;
    }

    /** The mean delay of the last few seconds. */
    public long meanNanos() {
        return (long) meanNanos;
    }

    public boolean isBottleneck() {
        return meanNanos >= BOTTLENECK_NANOS;
    }
}
