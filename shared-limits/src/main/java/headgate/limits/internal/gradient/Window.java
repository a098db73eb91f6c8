package headgate.limits.internal.gradient;

import headgate.limits.Outcome;

/** The answers since the limit was last set. */
final class Window {
    /** A reading needs an error this small, or it may hold only the quick calls of a mix. */
    static final double ROUGH = 0.13;

    /** At a low rate that would take too long, and this many rounds will do. */
    private static final int ROUGH_ROUNDS = 6;
    /** Fewer answers than this say nothing. */
    private static final int MIN_ANSWERS = 8;
    /** The noise is judged over this many answers, so that it includes the rare slow calls. */
    private static final int NOISE_MEMORY = 500;

    private double variance;
    private double previousLog;
    private double usualHeld;
    private double usualBeyond;
    private double usualLog;
    private int remembered;

    private int toSkip;
    private int count;
    private int nextReading = MIN_ANSWERS;
    private int peak;
    private int timeouts;
    private double sum;
    private double sumHeld;
    private double sumOfLogs;
    private long sumOfLevels;

    /** Starts afresh, once the calls that were admitted under the old limit are out of the way. */
    void restart(int inFlight) {
        toSkip = inFlight;
        nextReading = MIN_ANSWERS;
        count = 0;
        peak = 0;
        timeouts = 0;
        sum = 0;
        sumHeld = 0;
        sumOfLogs = 0;
        sumOfLevels = 0;
    }

    /** Takes an answer, and tells whether it is time for a reading. A stale one only shows how noisy answers are. */
    boolean add(Sample sample, boolean stale) {
        double log = Math.log((double) sample.nanos());
        trackNoise(log);
        // A call that failed was cut short, and does not show how long one that is served holds its permit.
        double held = sample.outcome() == Outcome.SUCCESS
                ? (double) sample.heldNanos()
                : (double) sample.nanos() + usualBeyond;
        usualBeyond += (held - (double) sample.nanos() - usualBeyond) / remembered;
        usualHeld += (held - usualHeld) / remembered;
        usualLog += (log - usualLog) / remembered;
        if (toSkip > 0 || stale) {
            toSkip = Math.max(0, toSkip - 1);
            return false;
        }
        count++;
        peak = Math.max(peak, sample.inFlight());
        timeouts += sample.outcome() == Outcome.TIMED_OUT ? 1 : 0;
        sum += (double) sample.nanos();
        sumHeld += held;
        sumOfLogs += log;
        sumOfLevels += sample.level();
        if (count < nextReading || isTooRough()) {
            return false;
        }
        // A reading costs more than an answer, and says nothing new until the window has grown.
        nextReading = count + count / 4;
        return true;
    }

    private boolean isTooRough() {
        return variance > ROUGH * ROUGH * count && count < ROUGH_ROUNDS * peak * Math.min(1, sum / sumHeld);
    }

    /** Differences between neighbouring answers measure noise, and are blind to a change of level. */
    private void trackNoise(double log) {
        // Until there are answers to go by, latency is taken to be noisy.
        double step = remembered == 0 ? 1 : log - previousLog;
        remembered = Math.min(remembered + 1, NOISE_MEMORY);
        variance += (step * step / 2 - variance) / remembered;
        previousLog = log;
    }

    /** Whether there have been so few answers that the slowest kind of call may not be among them. */
    boolean isWarmingUp() {
        return remembered < NOISE_MEMORY;
    }

    /** How much longer than its typical latency the mean call holds a permit: much, for streams and uneven mixes. */
    double surplusNanos() {
        return Math.max(0, usualHeld - Math.exp(usualLog));
    }

    Reading read() {
        Latency latency = new Latency(Math.exp(sumOfLogs / count), Math.sqrt(variance / count));
        return new Reading(
                latency, sum / count, sumHeld / count, (double) sumOfLevels / count, peak, count, 2 * timeouts > count);
    }
}
