package headgate.perf.report;

import headgate.perf.results.Rounds;

/**
 * A kind of figure.
 *
 * @param margin medians whose ratio is within this are not worth a choice, however steady
 */
record Measure(String unit, boolean higherIsBetter, double margin) {
    static final Measure CPU = new Measure("µs", false, 1.05);
    static final Measure MEMORY = new Measure("MiB", false, 1.05);
    static final Measure TIME = new Measure("ms", false, 1.25);
    static final Measure SLOWDOWN = new Measure("times the service's own time", false, 1.25);
    static final Measure RATE = new Measure("a second", true, 1.05);
    static final Measure SHARE = new Measure("%", true, 1.05);

    /** Whether the median of {@code one} is better than that of {@code other} by more than the margin. */
    boolean favours(Rounds one, Rounds other) {
        return higherIsBetter ? one.median() > other.median() * margin : one.median() * margin < other.median();
    }
}
