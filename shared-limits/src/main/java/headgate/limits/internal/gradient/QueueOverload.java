package headgate.limits.internal.gradient;

import headgate.limits.internal.policy.LimitPolicy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Decides when the queue is overloaded. A queue that keeps up is patient and serves the oldest first. One that keeps
 * losing would make every call wait for the whole timeout, so it serves the newest first and sheds the rest quickly.
 */
final class QueueOverload {
    /** In overload a call waits for this share of the mean latency: enough that a freed permit finds a taker. */
    private static final double SHORT_WAIT = 0.5;
    /** A round is one limit's worth of answers, but at least this many. */
    private static final int MIN_ROUND = 30;
    /** The mode changes after this many contrary rounds in a row. A freeze spoils only one. */
    private static final int ROUNDS_TO_SWITCH = 2;
    /** A queue that clears in this share of the timeout is no trouble, even while it grows. */
    private static final double HARMLESS_WAIT = 0.1;
    /** A limit that rose by this factor in a round is still catching up, and may well clear the queue. */
    private static final double CATCHING_UP = 1.25;

    private long waitNanos = LimitPolicy.NOT_OVERLOADED;
    private int contraryRounds;
    private int answers;
    private double sumOfLatencies;
    private int demandBefore;
    private int limitBefore;
    private long shedBefore;

    long waitNanos() {
        return waitNanos;
    }

    /** Takes an answer. {@code saturated} tells that the limit holds calls back on purpose. */
    void add(Answer answer, int limit, long shed, boolean saturated, Duration timeout) {
        sumOfLatencies += (double) answer.nanos();
        // Behind a limit that is not going to rise, such a queue already adds half a latency to every call.
        if (saturated && answer.queued() > limit / 2 + 2 && waitNanos == LimitPolicy.NOT_OVERLOADED) {
            waitNanos = (long) (SHORT_WAIT * sumOfLatencies / (answers + 1));
            contraryRounds = 0;
        }
        if (++answers < Math.max(Math.min(limit, answer.inFlight()), MIN_ROUND)) {
            return;
        }
        double mean = sumOfLatencies / answers;
        int demand = answer.inFlight() + answer.queued();
        boolean growing = demand > demandBefore
                && answer.queued() > limit / 2
                && answer.queued() * mean / limit > HARMLESS_WAIT * (double) TimeUnit.NANOSECONDS.convert(timeout);
        boolean overloaded = waitNanos != LimitPolicy.NOT_OVERLOADED;
        boolean losing = (shed > shedBefore || growing) && (overloaded || limit < CATCHING_UP * limitBefore);
        contraryRounds = losing == overloaded ? 0 : contraryRounds + 1;
        if (contraryRounds == ROUNDS_TO_SWITCH) {
            overloaded = losing;
            contraryRounds = 0;
        }
        waitNanos = overloaded ? (long) (SHORT_WAIT * mean) : LimitPolicy.NOT_OVERLOADED;
        demandBefore = demand;
        limitBefore = limit;
        shedBefore = shed;
        sumOfLatencies = 0;
        answers = 0;
    }
}
