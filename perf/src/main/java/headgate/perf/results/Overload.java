package headgate.perf.results;

import java.util.List;
import java.util.Optional;

/**
 * Each engine and policy in front of a service that changes.
 *
 * @param fixedLimit what bulkhead and semaphore were given, to suit the service as it starts, unless a scenario's
 *     description says otherwise
 * @param notRun each absent rival, with the reason
 */
public record Overload(
        int deadlineMillis,
        int fixedLimit,
        double changeAtSecond,
        List<Scenario> scenarios,
        List<String> flags,
        Optional<List<String>> notRun) {
    /** One change, after which a request alone would take {@code workMillis} on average. */
    public record Scenario(
            String name, String description, double workMillis, List<Run> runs, Optional<List<Rival>> rivals) {}

    /** Another proxy, which is the run's engine, with the best in hindsight of the fixed limits that it tried. */
    public record Rival(int limit, List<Integer> tried, Run run) {}

    /**
     * The rounds cover the time after the change; the timeline is the whole last round.
     *
     * @param goodputPercent answers within the deadline, as a share of the most that the service could give
     */
    public record Run(
            String engine,
            String policy,
            Rounds goodputPercent,
            Rounds p50Millis,
            Rounds p99Millis,
            Rounds refusedPercent,
            List<Moment> timeline) {}

    /** The requests that were due in one short span. With no policy there is no limit. */
    public record Moment(double second, double goodput, double p50Millis, Optional<Integer> limit) {}
}
