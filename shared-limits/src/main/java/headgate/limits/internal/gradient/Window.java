package headgate.limits.internal.gradient;

import headgate.limits.Outcome;

/** The answers since the limit was last set. */
final class Window {
    /** Fewer answers than this say nothing. */
    private static final int MIN_ANSWERS = 12;
    /** The noise is judged over this many answers, so that it includes the rare slow calls. */
    private static final int NOISE_MEMORY = 500;

    private double variance;
    private double previousLog;
    private int remembered;

    private int toSkip;
    private int count;
    private int nextReading = MIN_ANSWERS;
    private int peak;
    private int timeouts;
    private double sum;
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
        sumOfLogs = 0;
        sumOfLevels = 0;
    }

    /** Takes an answer, and tells whether it is time for a reading. */
    boolean add(Sample sample) {
        double log = Math.log((double) sample.nanos());
        trackNoise(log);
        if (toSkip > 0) {
            toSkip--;
            return false;
        }
        count++;
        peak = Math.max(peak, sample.inFlight());
        timeouts += sample.outcome() == Outcome.TIMED_OUT ? 1 : 0;
        sum += (double) sample.nanos();
        sumOfLogs += log;
        sumOfLevels += sample.level();
        if (count < nextReading) {
            return false;
        }
        // A reading costs more than an answer, and says nothing new until the window has grown.
        nextReading = count + count / 4;
        return true;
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

    Reading read() {
        Latency latency = new Latency(Math.exp(sumOfLogs / count), Math.sqrt(variance / count));
        return new Reading(latency, sum / count, (double) sumOfLevels / count, peak, count, 2 * timeouts > count);
    }
}
