package headgate.core.metrics;

import headgate.limits.LimiterStatus;

/**
 * About one second in the life of a pool.
 *
 * @param epochMillis when it ended
 * @param seconds how long it really was
 * @param limit the pool's limiter at its end
 * @param latencyMillis the servers' mean latency, or NaN if none answered
 * @param queueWaitMillis the mean wait for a permit, or NaN if no call ended that needed one
 */
public record Sample(
        long epochMillis,
        double seconds,
        LimiterStatus limit,
        Counts counts,
        double latencyMillis,
        double queueWaitMillis) {}
