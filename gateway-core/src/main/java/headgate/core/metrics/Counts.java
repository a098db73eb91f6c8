package headgate.core.metrics;

import headgate.core.http.Reason;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/**
 * How calls ended.
 *
 * @param served the client got the server's whole response, with a status below 500
 * @param serverErrors the client got the server's whole response, with a status of 500 or more
 * @param abandoned the client left first; counted as it leaves, so a server may yet fail the same call
 * @param refusals the gateway answered itself or cut the response off; holds no zeros
 * @param routeRefusals those of {@code refusals} that came from a route's own limit or rate limit
 */
public record Counts(
        long served, long serverErrors, long abandoned, Map<Reason, Long> refusals, Map<Reason, Long> routeRefusals) {
    public static final Counts NONE = new Counts(0, 0, 0, Map.of(), Map.of());

    public long refused() {
        return refusals.values().stream().mapToLong(Long::longValue).sum();
    }

    Counts plus(Counts other) {
        return combine(other, 1);
    }

    Counts minus(Counts other) {
        return combine(other, -1);
    }

    private Counts combine(Counts other, int sign) {
        return new Counts(
                served + sign * other.served,
                serverErrors + sign * other.serverErrors,
                abandoned + sign * other.abandoned,
                combine(refusals, other.refusals, sign),
                combine(routeRefusals, other.routeRefusals, sign));
    }

    private static Map<Reason, Long> combine(Map<Reason, Long> first, Map<Reason, Long> second, int sign) {
        Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
        reasons.putAll(first);
        second.forEach((reason, count) -> reasons.merge(reason, sign * count, Long::sum));
        reasons.values().removeIf(count -> count == 0);
        return reasons.isEmpty() ? Map.of() : Collections.unmodifiableMap(reasons);
    }
}
