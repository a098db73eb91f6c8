package headgate.limits.internal.gradient;

import headgate.limits.internal.policy.LimitPolicy;
import java.util.function.LongSupplier;

/**
 * Decides when the queue is overloaded. A queue that keeps up is patient and serves the oldest first. One that keeps
 * losing would make every call wait for the whole timeout, so it serves the newest first and sheds the rest quickly.
 */
final class QueueOverload {
    /** In overload a call waits for this share of the mean latency: enough that a freed permit finds a taker. */
    private static final double SHORT_WAIT = 0.5;
    /** Newest first, but with no wait cut short. */
    private static final long FULL_WAIT = LimitPolicy.NOT_OVERLOADED - 1;
    /** A round is one limit's worth of answers, but at least this many. */
    private static final int MIN_ROUND = 30;
    /** The mode changes after this many contrary rounds in a row. A freeze spoils only one. */
    private static final int ROUNDS_TO_SWITCH = 2;
    /** A queue that clears in this time is no trouble while the limit may yet rise. */
    private static final double HARMLESS_WAIT_NANOS = 50_000_000;
    /** For a quick service, though, a wait of more than this many latencies is a large part of a call. */
    private static final double HARMLESS_ROUNDS = 2;
    /** A limit that rose by this factor in a round is still catching up, and may well clear the queue. */
    private static final double CATCHING_UP = 1.25;
    /** With calls quicker than this, callers who come straight back could swamp the gateway with refusals. */
    private static final double QUICK_NANOS = 20_000_000;

    private final Plateau plateau = new Plateau();
    private final LongSupplier clock;
    private final LongSupplier shed;

    private boolean overloaded;
    private double meanNanos;
    private int contraryRounds;
    private int answers;
    private double sumOfLatencies;
    private int demandBefore;
    private int limitBefore;
    private long shedBefore;

    QueueOverload(LongSupplier clock, LongSupplier shed) {
        this.clock = clock;
        this.shed = shed;
    }

    long waitNanos() {
        if (!overloaded) {
            return LimitPolicy.NOT_OVERLOADED;
        }
        return plateau.isTesting() ? FULL_WAIT : (long) (SHORT_WAIT * meanNanos);
    }

    /** Whether calls are being shed as a matter of course. */
    boolean isShedding() {
        return overloaded && !plateau.isTesting();
    }

    /**
     * Takes an answer.
     *
     * @param nanos its latency, or the usual one if it was a quick error
     * @param round how many permits come free within one latency: the limit, or far fewer for streams
     * @param saturated whether the limit holds calls back on purpose
     */
    void add(Sample sample, double nanos, int limit, double round, boolean saturated) {
        if (plateau.isTesting()) {
            overloaded = !plateau.add(sample.demand(), clock.getAsLong(), shed.getAsLong());
            return;
        }
        sumOfLatencies += nanos;
        answers++;
        // Behind a limit that is not going to rise, such a queue already adds half a latency to every call.
        boolean behind = saturated && sample.queued() > round / 2 + 2 && !plateau.tolerates(sample.demand());
        if (behind && !overloaded) {
            meanNanos = sumOfLatencies / answers;
            switchTo(true);
        } else if (answers >= Math.max(Math.min(round, sample.inFlight()), MIN_ROUND)) {
            endRound(sample, limit, round);
        }
        if (overloaded && meanNanos < QUICK_NANOS) {
            plateau.startIfDue(clock.getAsLong(), shed.getAsLong());
        }
    }

    private void endRound(Sample sample, int limit, double round) {
        meanNanos = sumOfLatencies / answers;
        long shedNow = shed.getAsLong();
        boolean growing = sample.demand() > demandBefore
                && sample.queued() > round / 2
                && sample.queued() * meanNanos / round > Math.min(HARMLESS_WAIT_NANOS, HARMLESS_ROUNDS * meanNanos)
                && !plateau.tolerates(sample.demand());
        boolean losing = (shedNow > shedBefore || growing) && (overloaded || limit < CATCHING_UP * limitBefore);
        contraryRounds = losing == overloaded ? 0 : contraryRounds + 1;
        if (contraryRounds == ROUNDS_TO_SWITCH) {
            switchTo(losing);
        }
        demandBefore = sample.demand();
        limitBefore = limit;
        shedBefore = shedNow;
        sumOfLatencies = 0;
        answers = 0;
    }

    private void switchTo(boolean isOverloaded) {
        overloaded = isOverloaded;
        contraryRounds = 0;
    }
}
