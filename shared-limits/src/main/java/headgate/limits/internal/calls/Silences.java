package headgate.limits.internal.calls;

import java.time.Duration;

/** The waits on the service within one call: the longest, and whether the answer flows. Not thread-safe. */
final class Silences {
    /** So many pieces, over {@link #FLOW_NANOS} or more, are a stream and not the top of a page. */
    private static final int FLOW_PIECES = 5;

    private static final long FLOW_NANOS = Duration.ofMillis(250).toNanos();
    /** Pieces further apart than this are heartbeats or occasional events. */
    private static final long BUSY_GAP_NANOS = Duration.ofMillis(500).toNanos();

    private long since;
    private boolean paused;
    /** While paused: how long the silence had lasted. */
    private long beforePause;

    private long longest;
    private long total;
    private int runPieces;
    private long runNanos;

    Silences(long now) {
        since = now;
    }

    /** The silence so far was not the service's. */
    void restart(long now) {
        since = now;
        beforePause = 0;
    }

    /** Nothing so far was a wait on the service. */
    void reset(long now) {
        restart(now);
        longest = 0;
        total = 0;
    }

    void pause(boolean nowPaused, long now) {
        if (nowPaused && !paused) {
            beforePause = now - since;
        } else if (!nowPaused && paused) {
            since = now - beforePause;
        }
        paused = nowPaused;
    }

    /** A piece, or the end, has come. */
    void end(long now) {
        long gap = paused ? beforePause : now - since;
        restart(now);
        total += gap;
        // The wait for a worker is far longer than the gaps after it, and is no part of the flow.
        if (gap > BUSY_GAP_NANOS || (gap > 2 * longest && !isFlowing())) {
            runPieces = 1;
            runNanos = 0;
        } else {
            runPieces = Math.min(runPieces + 1, FLOW_PIECES);
            runNanos += gap;
        }
        longest = Math.max(longest, gap);
    }

    boolean isFlowing() {
        return runPieces >= FLOW_PIECES && runNanos >= FLOW_NANOS;
    }

    boolean isPaused() {
        return paused;
    }

    long since() {
        return since;
    }

    long longestNanos() {
        return longest;
    }

    long totalNanos() {
        return total;
    }
}
