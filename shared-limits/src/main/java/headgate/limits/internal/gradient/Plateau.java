package headgate.limits.internal.gradient;

/**
 * Tells a fixed number of callers, each of whom waits for an answer before asking again, from a flood. Refusing them
 * relieves nothing: they come straight back, and with a quick service the refusals crowd out the work.
 *
 * <p>The test is to refuse nobody for a moment. A flood's demand keeps rising, and theirs levels off.
 */
final class Plateau {
    /** Demand is compared between two spans this long: time enough for every caller to come back. */
    private static final long SPAN_NANOS = 40_000_000;
    /** A span also needs this many answers, so that a freeze does not pass for one. */
    private static final int SPAN_ANSWERS = 16;
    /** Demand within this multiple of a peak has not risen: some callers are always between two calls. */
    private static final double LEVEL = 1.1;
    /** A test is repeated soon, since the callers may still have been connecting, and then half as often each time. */
    private static final long FIRST_PAUSE_NANOS = 125_000_000;
    /** With this pause, tests delay one refusal in fifty. */
    private static final long LONGEST_PAUSE_NANOS = 4_000_000_000L;
    /** An overload that comes more than this many pauses after a test is a new one. */
    private static final int SAME_OVERLOAD = 4;

    private boolean testing;
    private long since;
    private long pauseNanos;
    private int answers;
    private int peak;
    private int firstPeak;
    private long shedBefore;
    private int tolerated;

    boolean isTesting() {
        return testing;
    }

    /** Whether the last test showed that so many calls, in flight or waiting, are no flood. */
    boolean tolerates(int demand) {
        return demand <= tolerated;
    }

    /** Called in overload, which refutes whatever an earlier test has shown. */
    void startIfDue(long now, long shed) {
        tolerated = 0;
        if (pauseNanos == 0 || now - since >= pauseNanos) {
            boolean sameOverload = pauseNanos > 0 && now - since < SAME_OVERLOAD * pauseNanos;
            pauseNanos = sameOverload ? Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS) : FIRST_PAUSE_NANOS;
            testing = true;
            shedBefore = shed;
            firstPeak = 0;
            startSpan(now);
        }
    }

    /** Takes the demand at an answer during a test, and tells whether the test has just been passed. */
    boolean add(int demand, long now, long shed) {
        peak = Math.max(peak, demand);
        boolean refused = shed > shedBefore;
        if (!refused && (++answers < SPAN_ANSWERS || now - since < SPAN_NANOS)) {
            return false;
        }
        if (!refused && firstPeak == 0) {
            firstPeak = peak;
            startSpan(now);
            return false;
        }
        boolean passed = !refused && peak <= LEVEL * firstPeak;
        testing = false;
        since = now;
        tolerated = passed ? (int) (LEVEL * Math.max(peak, firstPeak)) : 0;
        return passed;
    }

    private void startSpan(long now) {
        since = now;
        answers = 0;
        peak = 0;
    }
}
