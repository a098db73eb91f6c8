package headgate.limits.internal.gradient;

/**
 * Lets time raise the limit when answers cannot. A slow service has answered nothing by the time that a surge's first
 * callers would be shed, so until it could have, a full limit gives way, up to a bound that doubles at short intervals.
 */
final class Surge {
    /** Doubling this often covers thousands of calls within the default queue timeout. */
    static final long DOUBLING_NANOS = 50_000_000;
    /** Once the answers number this share of the limit, they can set the pace of growth. */
    private static final double ENOUGH_ANSWERS = 0.25;
    /** Fewer answers than this, such as those to a few trial calls, do not show how slow the service is. */
    private static final int ANSWERS_TO_KNOW = 32;
    /** Silence for this share of the mean latency is expected. Any longer might be a freeze. */
    private static final double EXPECTED_SILENCE = 0.5;
    /** A quicker service answers, and so raises the limit, before the first callers of a surge are shed. */
    private static final double SLOW_NANOS = 400_000_000;

    private final boolean allowed;
    private long answers;
    private double meanNanos;

    private boolean surging;
    private long since;
    private long lastFull;
    private double limitBefore;
    private long answersSince;
    private boolean paced;

    Surge(boolean allowed) {
        this.allowed = allowed;
    }

    boolean mayGrow() {
        return allowed && !paced && (answers < ANSWERS_TO_KNOW || meanNanos > SLOW_NANOS);
    }

    void onFull(Gradient gradient) {
        long now = gradient.now();
        if (!surging) {
            surging = true;
            since = now;
            limitBefore = gradient.limit();
        }
        paced |= answers >= ANSWERS_TO_KNOW && now - since > EXPECTED_SILENCE * meanNanos;
        int doublings = (int) Math.min(Integer.SIZE, (now - since) / DOUBLING_NANOS);
        if (!paced && gradient.limit() < Math.scalb(limitBefore, doublings)) {
            // Calls admitted under an earlier policy may be far more than the limit, and few callers may be asking.
            boolean behind = answers == 0 && now - lastFull >= DOUBLING_NANOS;
            gradient.raise(behind ? gradient.limit() : 1, Reason.AWAITING_ANSWERS);
        }
        lastFull = now;
    }

    void onSample(Sample sample, int limit) {
        if (sample.queued() == 0 || answers < ANSWERS_TO_KNOW) {
            meanNanos += ((double) sample.nanos() - meanNanos) / Math.min(++answers, ANSWERS_TO_KNOW);
        }
        if (sample.queued() == 0 && Open.SLACK * sample.inFlight() <= limit) {
            surging = false;
            paced = false;
            answersSince = 0;
        } else if (surging) {
            paced |= ++answersSince >= ENOUGH_ANSWERS * limit;
        }
    }
}
