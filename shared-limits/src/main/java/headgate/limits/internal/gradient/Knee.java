package headgate.limits.internal.gradient;

/** What a longer queue inside the service does to its goodput, and so how long a queue is worth having. */
final class Knee {
    /** The target is this far above the baseline, which covers the error in both and keeps every worker busy. */
    private static final double TOLERANCE = 1.1;
    /** A small service needs a longer queue, for its size, to stay busy. This also evens out replicas' shares. */
    private static final double HEADROOM = 0.45;
    /** The most latency that is traded for goodput, as a multiple of the baseline. */
    private static final double WIDEST = 1.45;
    /** Above this slope, more calls in flight lower goodput. */
    private static final double THRASHING = 1.15;
    /** Below this slope, they raise it. */
    private static final double GAINING = 0.8;
    /** One queue delays all calls alike, which narrows their spread to less than this share of the calm one. */
    private static final double NARROWED = 0.98;
    /** Where the typical call takes less than this share of the time held, a longer queue would multiply its latency. */
    private static final double EVEN = 0.7;

    private enum Shape {
        /** Goodput stays: every worker is busy already. */
        SHARP,
        /** It rises, as where each worker has a queue of its own and some stand idle. */
        SOFT,
        /** It falls: the service thrashes. */
        STEEP
    }

    final Slope slope = new Slope();

    private final Spread calm = new Spread();
    private final Spread full = new Spread();
    private Shape shape = Shape.SHARP;

    /** The target as a multiple of the baseline at a sharp knee, with so many calls in flight. */
    static double usualMargin(double level) {
        return TOLERANCE + HEADROOM / Math.sqrt(Math.max(1, level));
    }

    double margin(double level) {
        double usual = usualMargin(level);
        return switch (shape) {
            case SHARP -> usual;
            case SOFT -> Math.max(WIDEST, usual);
            case STEEP -> Math.sqrt(usual);
        };
    }

    boolean isSteep() {
        return shape == Shape.STEEP;
    }

    /** Takes a window with no queue. */
    void addCalm(Reading reading) {
        calm.add(reading);
    }

    /** Takes a window in which the limit was full. */
    void addFull(Reading reading, Latency target) {
        slope.add(reading, target);
        full.add(reading);
        if (reading.latency().typical() > EVEN * reading.held()) {
            shape = thrashes() ? Shape.STEEP : hasManyQueues() ? Shape.SOFT : Shape.SHARP;
        }
    }

    private boolean thrashes() {
        return isSteep() ? !slope.isBelow(GAINING, 2) : slope.isAbove(THRASHING, 2);
    }

    private boolean hasManyQueues() {
        return full.over(calm) > NARROWED && (shape == Shape.SOFT || slope.isBelow(GAINING, 1));
    }
}
