package headgate.limits.internal.gradient;

/** The mean {@link Reading#spread} of recent windows. */
final class Spread {
    private static final int FEWEST_ANSWERS = 500;
    private static final int MEMORY = 2000;

    private double mean;
    private int answers;

    void add(Reading reading) {
        answers = Math.min(answers, MEMORY) + reading.count();
        mean += (reading.spread() - mean) * reading.count() / answers;
    }

    /** This spread as a multiple of the other, or 0 until both are known. */
    double over(Spread other) {
        return Math.min(answers, other.answers) < FEWEST_ANSWERS || other.mean <= 0 ? 0 : mean / other.mean;
    }
}
