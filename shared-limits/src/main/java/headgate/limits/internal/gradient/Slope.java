package headgate.limits.internal.gradient;

/**
 * By how many percent latency moves, in an overload, for each percent that the calls in flight do. The limit moves a
 * little in every window, so this needs no experiment.
 *
 * <p>It is near 1 at a queue that this gateway fills alone. It is less where other gateways fill the queue too or some
 * workers stand idle, and more where the service thrashes.
 */
final class Slope {
    /** The usual level follows each window's by this share: quickly, so that a drifting service plays little part. */
    private static final double FOLLOWING = 0.35;
    /** A step of the level counts as no more than this, so that a few large ones do not decide. */
    private static final double LARGEST_STEP = 0.08;
    /** A level this far below the usual is under the knee. */
    private static final double DIP = 0.15;
    /** Latency that is off its target by more than this, beyond what any slope explains, is a change in the service. */
    private static final double CHANGE = 0.3;
    /** Even a service that thrashes has a slope under this. */
    private static final double STEEPEST = 3;
    /** Old windows fade once the error is this small. */
    private static final double PRECISION = 0.12;
    /** Above this slope, a probe by this gateway alone empties the service's queue. */
    private static final double OWN_QUEUE = 0.47;

    private boolean onTarget;
    private double usualLogLevel;
    private double sumOfSquares;
    private double sumOfProducts;
    private double sumOfNoise;
    private Company company = Company.UNKNOWN;

    /** The limit has jumped. Windows count again once one is on target. */
    void interrupt() {
        onTarget = false;
    }

    /** Takes a window in which the limit was full. */
    void add(Reading reading, Latency target) {
        Latency seen = reading.latency();
        double logLevel = Math.log(reading.level());
        if (!onTarget) {
            onTarget = seen.typical() >= target.typical() && !seen.clearlyAbove(target);
            usualLogLevel = logLevel;
            return;
        }
        double step = logLevel - usualLogLevel;
        double excess = -Math.log(reading.gradient(target));
        usualLogLevel += FOLLOWING * step;
        if (step < -DIP || Math.abs(excess) > CHANGE + STEEPEST * Math.abs(step)) {
            return;
        }
        double weight = reading.count() * Math.max(-LARGEST_STEP, Math.min(step, LARGEST_STEP));
        sumOfSquares += weight * step;
        sumOfProducts += weight * excess;
        sumOfNoise += Math.pow(weight * Math.hypot(seen.error(), Latency.LEAST_ERROR), 2);
        if (sumOfSquares > 0) {
            fade(Math.min(1, sumOfNoise / Math.pow(PRECISION * sumOfSquares, 2)));
            company = judgeCompany();
        }
    }

    /** Being alone holds until it is refuted, since a service that slows down blurs the slope just when it matters. */
    private Company judgeCompany() {
        if (company == Company.ALONE ? !isBelow(OWN_QUEUE, 2) : isAbove(OWN_QUEUE, 2)) {
            return Company.ALONE;
        }
        return isBelow(OWN_QUEUE, 1) ? Company.SHARED : Company.UNKNOWN;
    }

    private void fade(double kept) {
        sumOfSquares *= kept;
        sumOfProducts *= kept;
        sumOfNoise *= kept;
    }

    /** Whether it is above the bound by so many standard errors. */
    boolean isAbove(double bound, double errors) {
        return sumOfProducts - bound * sumOfSquares > errors * Math.sqrt(sumOfNoise);
    }

    boolean isBelow(double bound, double errors) {
        return bound * sumOfSquares - sumOfProducts > errors * Math.sqrt(sumOfNoise);
    }

    Company company() {
        return company;
    }
}
