package headgate.core.metrics;

import headgate.core.http.Reason;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/**
 * How calls ended. Each call is in exactly one of the four.
 *
 * @param served the client got the server's whole response, with a status below 500
 * @param serverErrors the client got the server's whole response, with a status of 500 or more
 * @param abandoned the client left first
 * @param refusals the gateway answered itself or cut the response off; holds no zeros
 */
public record Counts(long served, long serverErrors, long abandoned, Map<Reason, Long> refusals) {
    public static final Counts NONE = new Counts(0, 0, 0, Map.of());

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
        Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
        reasons.putAll(refusals);
        other.refusals.forEach((reason, count) -> reasons.merge(reason, sign * count, Long::sum));
        reasons.values().removeIf(count -> count == 0);
        return new Counts(
                served + sign * other.served,
                serverErrors + sign * other.serverErrors,
                abandoned + sign * other.abandoned,
                reasons.isEmpty() ? Map.of() : Collections.unmodifiableMap(reasons));
    }
}
