package headgate.limits.internal.gradient;

/**
 * A typical latency, and how well it is known.
 *
 * @param typical the geometric mean in nanoseconds, which a few very slow calls do not sway
 * @param error its standard error, as a share of it
 */
record Latency(double typical, double error) {
    /** Two latencies differ only beyond this many standard errors. We look often, so false alarms must be rare. */
    static final double CONFIDENCE = 3;
    /** No latency is known better than this, however steady the answers: real services drift by as much. */
    static final double LEAST_ERROR = 0.015;

    static final Latency UNKNOWN = new Latency(0, 1);

    Latency {
        error = Math.max(error, LEAST_ERROR);
    }

    boolean clearlyAbove(Latency other) {
        return typical > other.typical
                && Math.log(typical / other.typical) > CONFIDENCE * Math.sqrt(square(error) + square(other.error));
    }

    boolean agreesWith(Latency other) {
        return !clearlyAbove(other) && !other.clearlyAbove(this);
    }

    Latency times(double factor) {
        return new Latency(typical * factor, error);
    }

    /** The mean of the two, in which the better known weighs more. */
    Latency blend(Latency fresh) {
        double weight = square(error) / (square(error) + square(fresh.error));
        return new Latency(typical * Math.pow(fresh.typical / typical, weight), error * Math.sqrt(1 - weight));
    }

    private static double square(double value) {
        return value * value;
    }
}
