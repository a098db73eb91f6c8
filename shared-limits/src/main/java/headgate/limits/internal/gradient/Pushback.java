package headgate.limits.internal.gradient;

/**
 * A cap on the limit, for a service that has no queue and answers 503 as it fills. Its latency shows nothing.
 *
 * <p>Refusals count only if they grow more frequent with the number of calls in flight. Those that strike any call
 * alike, as in an outage, say nothing about capacity and move nothing.
 */
final class Pushback {
    static final int NO_CAP = Integer.MAX_VALUE;

    /** A round is as many answers as there are calls in flight, but enough to hold a few refusals. */
    private static final int MIN_ROUND = 32;
    /** Evidence fades by this much a round, so that it lasts from one try of a higher cap to the next. */
    private static final double FADE = 0.95;
    /** Each cut goes this far below the level at which calls were refused. */
    private static final double CUT = 0.97;
    /** After a cut the cap holds for this many rounds, since each try of a higher one costs refusals. */
    private static final int HOLD_ROUNDS = 12;

    private final Trend refusals = new Trend();
    private int answers;
    private int refused;
    private long sumOfRefusedLevels;
    private int cap = NO_CAP;
    private int calmRounds;

    int cap() {
        return cap;
    }

    /** Takes an answer, and tells whether the cap has changed. */
    boolean add(boolean wasRefused, int level, int uncappedLimit) {
        refusals.add(level, wasRefused ? 1 : 0);
        if (wasRefused) {
            refused++;
            sumOfRefusedLevels += level;
        }
        if (++answers < Math.max(MIN_ROUND, level)) {
            return false;
        }
        int before = cap;
        if (refused > 1 && refused >= refusals.meanFigure() * answers && refusals.isRising()) {
            cap = (int) Math.max(1, CUT * Math.min(cap, (double) sumOfRefusedLevels / refused));
            calmRounds = 0;
        } else if (cap != NO_CAP && ++calmRounds > HOLD_ROUNDS) {
            // Slowly at first, since the service was full at about this level not long ago.
            long raised = (long) cap + Math.max(0, (calmRounds - HOLD_ROUNDS + 1) / 2);
            cap = raised > uncappedLimit ? NO_CAP : (int) raised;
        }
        refusals.fade(FADE);
        answers = 0;
        refused = 0;
        sumOfRefusedLevels = 0;
        return cap != before;
    }
}
