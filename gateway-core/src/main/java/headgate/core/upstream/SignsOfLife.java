package headgate.core.upstream;

/**
 * Tells a busy server from a dead one when its health check times out. Calls report what they hear, with no lock and
 * hardly a write. The rest is called by one check at a time.
 */
final class SignsOfLife {
    /** A server that works through its requests answers at least once in its longest latency. This adds a margin. */
    private static final int LATENCIES_OF_SILENCE = 2;

    /** At each check that follows an answer, the longest latency is multiplied by this. */
    private static final double MEMORY = 0.8;

    private volatile boolean heardSinceCheck;

    /** A lost update only shortens an estimate. */
    private volatile long longestLatency;

    private long heardAt;
    private boolean lastVerdictPassed = true;

    void heard(long latencyNanos) {
        if (latencyNanos > longestLatency) {
            longestLatency = latencyNanos;
        }
        if (!heardSinceCheck) {
            heardSinceCheck = true;
        }
    }

    void checkEnded(boolean passed, long now) {
        lastVerdictPassed = passed;
        takeNews(now);
    }

    /** True if the server is at work on real requests, and did not fail the last check that it answered. */
    boolean excuseTimeout(boolean hasRequests, long now) {
        boolean atWork = takeNews(now)
                || (hasRequests && longestLatency > 0 && now - heardAt < LATENCIES_OF_SILENCE * longestLatency);
        return atWork && lastVerdictPassed;
    }

    private boolean takeNews(long now) {
        if (!heardSinceCheck) {
            return false;
        }
        heardSinceCheck = false;
        heardAt = now;
        longestLatency = (long) (longestLatency * MEMORY);
        return true;
    }
}
