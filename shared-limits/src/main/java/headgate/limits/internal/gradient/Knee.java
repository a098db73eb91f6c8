package headgate.limits.internal.gradient;

/** What a longer queue inside the service does to its goodput, and so how long a queue is worth having. */
enum Knee {
    /** Nothing: every worker is busy already. */
    SHARP,
    /** It raises it, as where each worker has a queue of its own and some stand idle. */
    SOFT,
    /** It lowers it: the service thrashes. */
    STEEP;

    /** The target is this far above the baseline, which covers the error in both and keeps every worker busy. */
    private static final double TOLERANCE = 1.1;
    /** A small service needs a longer queue, for its size, to stay busy. This also evens out replicas' shares. */
    private static final double HEADROOM = 0.45;
    /** The most latency that is traded for goodput, as a multiple of the baseline. */
    private static final double WIDEST = 1.45;

    /** The target as a multiple of the baseline, with so many calls in flight. */
    double margin(double level) {
        double margin = TOLERANCE + HEADROOM / Math.sqrt(Math.max(1, level));
        return switch (this) {
            case SHARP -> margin;
            case SOFT -> Math.max(WIDEST, margin);
            case STEEP -> Math.sqrt(margin);
        };
    }
}
