package headgate.core.metrics;

import headgate.core.metrics.Durations.Span;
import java.util.List;
import java.util.stream.Stream;

/**
 * The calls that ended in some stretch of time, with what they spent until the server's head, in all, and in the queue.
 *
 * @param refusingRoutes the first few routes, by name, whose own limits refused calls
 */
record Activity(Counts counts, Span latency, Span duration, Span queueWait, List<String> refusingRoutes) {
    static final Activity NONE = new Activity(Counts.NONE, Span.NONE, Span.NONE, Span.NONE, List.of());

    private static final int MAX_ROUTES_NAMED = 3;

    Activity plus(Activity other) {
        return new Activity(
                counts.plus(other.counts),
                latency.plus(other.latency, 1),
                duration.plus(other.duration, 1),
                queueWait.plus(other.queueWait, 1),
                Stream.concat(refusingRoutes.stream(), other.refusingRoutes.stream())
                        .sorted()
                        .limit(MAX_ROUTES_NAMED)
                        .toList());
    }

    /** What one route's totals have gained. */
    Activity since(Activity before, String route) {
        Counts gained = counts.minus(before.counts);
        return new Activity(
                gained,
                latency.plus(before.latency, -1),
                duration.plus(before.duration, -1),
                queueWait.plus(before.queueWait, -1),
                gained.routeRefusals().isEmpty() ? List.of() : List.of(route));
    }
}
