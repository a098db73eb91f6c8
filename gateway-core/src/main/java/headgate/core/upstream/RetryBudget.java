package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps retries from multiplying the load on a pool that is failing. Calls earn them, and a floor serves quiet pools.
 * A call only adds to a counter; the arithmetic waits until a retry is wanted.
 */
final class RetryBudget {
    /** Earned retries expire over this time, so that a long healthy period cannot allow a large burst of them. */
    private static final double MEMORY_SECONDS = 10;

    private final LongAdder calls = new LongAdder();
    private long callsCounted;
    private long settledAt;
    private double earned;
    private double floorUsed;
    private long granted;

    RetryBudget(long now) {
        settledAt = now;
    }

    void called() {
        calls.increment();
    }

    synchronized boolean tryRetry(PoolConfig.Retry retry, long now) {
        settle(retry, now);
        if (floorUsed + 1 <= retry.minPerSecond()) {
            floorUsed++;
        } else if (earned >= 1) {
            earned--;
        } else {
            return false;
        }
        granted++;
        return true;
    }

    synchronized long granted() {
        return granted;
    }

    private void settle(PoolConfig.Retry retry, long now) {
        double seconds = Math.max(0, now - settledAt) / 1e9;
        long total = calls.sum();
        // Takes the calls since the last look as evenly spread, and keeps the recent part.
        double recentCalls = (total - callsCounted) * Math.min(1, MEMORY_SECONDS / seconds);
        earned = earned * Math.exp(-seconds / MEMORY_SECONDS) + recentCalls * retry.budget();
        floorUsed = Math.max(0, floorUsed - seconds * retry.minPerSecond());
        callsCounted = total;
        settledAt = now;
    }
}
