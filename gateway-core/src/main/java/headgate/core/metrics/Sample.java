package headgate.core.metrics;

import headgate.limits.LimiterStatus;
import java.util.List;

/**
 * About one second in the life of a pool.
 *
 * @param epochMillis when it ended
 * @param seconds how long it really was
 * @param limit the pool's limiter at its end
 * @param latencyMillis the servers' mean latency, or NaN if none answered
 * @param durationMillis the mean of the whole time of forwarded calls, or NaN if none ended
 * @param queueWaitMillis the mean wait for a permit, or NaN if no call ended that needed one
 * @param ownDelayMillis how late the gateway's own work ran
 * @param refusingRoutes the first few routes, by name, whose own limits refused calls
 */
public record Sample(
        long epochMillis,
        double seconds,
        LimiterStatus limit,
        Counts counts,
        double latencyMillis,
        double durationMillis,
        double queueWaitMillis,
        double ownDelayMillis,
        List<String> refusingRoutes) {}
