package headgate.limits.internal.calls;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Tests whether calls wait longer the more of them are open, by a line fitted through the logarithms of both. */
final class Crowding {
    private static final int LEAST_ANSWERS = 12;
    private static final int MEMORY = 200;
    /** A queue gives a slope near 1, and long polls one near 0. */
    private static final double LEAST_SLOPE = 0.4;
    /** The test is repeated on every answer, so it asks for this many standard errors. */
    private static final double CONFIDENCE = 5;

    /** Long polls that grow fewer show the same slope. So the number of open calls must also have risen this much. */
    private static final double LEAST_GROWTH = Math.log(1.5);

    /** An answer to a call that was sent while so many were open. */
    record Wait(int open, long nanos) {}

    private final Deque<Wait> recent = new ArrayDeque<>(0);
    private double meanOpen;
    private double meanWait;
    private double openVariance;
    private double waitVariance;
    private double covariance;

    /** Adds an answer, and tells whether the evidence is now clear. */
    boolean slowsCalls(int open, long waitNanos, int openNow) {
        if (recent.size() == MEMORY) {
            recent.removeFirst();
        }
        recent.addLast(new Wait(open, waitNanos));
        int count = recent.size();
        double weight = 1.0 / count;
        double openStep = Math.log(open) - meanOpen;
        double waitStep = Math.log((double) waitNanos) - meanWait;
        meanOpen += weight * openStep;
        meanWait += weight * waitStep;
        openVariance = (1 - weight) * (openVariance + weight * openStep * openStep);
        waitVariance = (1 - weight) * (waitVariance + weight * waitStep * waitStep);
        covariance = (1 - weight) * (covariance + weight * openStep * waitStep);
        if (count < LEAST_ANSWERS
                || Math.log(openNow) < meanOpen + LEAST_GROWTH
                || covariance <= LEAST_SLOPE * openVariance) {
            return false;
        }
        double explained = covariance * covariance / (openVariance * waitVariance);
        return explained * (count - 2) > CONFIDENCE * CONFIDENCE * (1 - explained);
    }

    /** The answers behind the evidence, oldest first. */
    List<Wait> recent() {
        return List.copyOf(recent);
    }
}
