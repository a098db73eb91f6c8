package headgate.limits.internal.policy;

import headgate.limits.Outcome;
import java.util.OptionalInt;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Admits everything, and notes whether the service is overloaded. A gradient that takes over must know: by itself it
 * would open up to the whole backlog, and take the latency behind that for normal.
 */
public final class NoLimitPolicy implements LimitPolicy {
    /** The answers that the mean spans: enough that a few odd ones do not move it. */
    private static final int SPAN = 32;
    /** Within this multiple of the best mean, calls hardly wait at the service. */
    private static final double CALM = 1.5;
    /** Beyond this multiple, most of their time is waiting. */
    private static final double DROWNING = 4;

    private final ReentrantLock lock = new ReentrantLock();
    private int answers;
    private double meanNanos;
    private double bestMeanNanos = Double.POSITIVE_INFINITY;
    private int calmLevel;

    @Override
    public int limit() {
        return Integer.MAX_VALUE;
    }

    @Override
    public OptionalInt limitToHandOn() {
        lock.lock();
        try {
            return meanNanos > DROWNING * bestMeanNanos ? OptionalInt.of(calmLevel) : OptionalInt.empty();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean learns() {
        return true;
    }

    @Override
    public void onSample(Outcome outcome, long latencyNanos, long heldNanos, int level, int inFlight, int queued) {
        // Errors are often quick, and would pass for the service at its best.
        if ((outcome == Outcome.SUCCESS || outcome == Outcome.TIMED_OUT) && lock.tryLock()) {
            try {
                answers = Math.min(answers + 1, SPAN);
                meanNanos += ((double) latencyNanos - meanNanos) / answers;
                if (answers == SPAN) {
                    bestMeanNanos = Math.min(bestMeanNanos, meanNanos);
                }
                if (Math.max(meanNanos, (double) latencyNanos) <= CALM * bestMeanNanos) {
                    calmLevel = level;
                }
            } finally {
                lock.unlock();
            }
        }
    }
}
