package headgate.limits.internal.policy;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;

/** A resilience4j bulkhead that never waits. It is replaced, never resized: shrinking one blocks until calls end. */
public final class BulkheadPolicy implements LimitPolicy {
    /** A bulkhead tells nobody when one of its other users gives a permit back, so waiters look this often. */
    private static final long SHARED_RETRY_NANOS = Duration.ofMillis(10).toNanos();

    private final Bulkhead bulkhead;
    private final long retryNanos;

    /** Takes its permits from a bulkhead that has other users too. */
    public BulkheadPolicy(Bulkhead shared) {
        this.bulkhead = shared;
        this.retryNanos = SHARED_RETRY_NANOS;
    }

    public BulkheadPolicy(int limit) {
        this.retryNanos = Long.MAX_VALUE;
        this.bulkhead = Bulkhead.of(
                "headgate",
                BulkheadConfig.custom()
                        .maxConcurrentCalls(limit)
                        .maxWaitDuration(Duration.ZERO)
                        .fairCallHandlingStrategyEnabled(false)
                        .build());
    }

    @Override
    public int limit() {
        return bulkhead.getBulkheadConfig().getMaxConcurrentCalls();
    }

    @Override
    public long retryNanos() {
        return retryNanos;
    }

    @Override
    public boolean tryEnter() {
        // resilience4j 2.4.0 refuses an interrupted thread even with permits free. That thread may be closing its own
        // permit and admitting a waiter, which would then be left asleep.
        boolean interrupted = false;
        boolean entered = bulkhead.tryAcquirePermission();
        while (!entered && Thread.interrupted()) {
            interrupted = true;
            entered = bulkhead.tryAcquirePermission();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return entered;
    }

    @Override
    public void exit() {
        bulkhead.onComplete();
    }
}
