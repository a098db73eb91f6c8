package headgate.spring;

import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/headgate}: each limit's figures, under the names that they have in the gateway's status. */
@Endpoint(id = "headgate")
final class HeadgateEndpoint {
    private final HeadgateLimits limits;

    HeadgateEndpoint(HeadgateLimits limits) {
        this.limits = limits;
    }

    @ReadOperation
    public Map<String, Object> limits() {
        Map<String, Object> byName = new LinkedHashMap<>();
        limits.all().forEach(limit -> byName.put(limit.name, describe(limit)));
        return Map.of("limits", byName);
    }

    private static Map<String, @Nullable Object> describe(NamedLimit limit) {
        LimiterStatus status = limit.limiter.status();
        Map<String, @Nullable Object> figures = new LinkedHashMap<>();
        figures.put("paths", limit.settings.paths());
        figures.put("policy", Words.of(status.policy()));
        figures.put("mode", Words.of(status.mode()));
        figures.put("limit", status.policy() == Policy.NONE ? null : status.limit());
        figures.put("in_flight", status.inFlight());
        figures.put("streaming", status.streaming());
        figures.put("parked", status.parked());
        figures.put("queued", status.queued());
        figures.put("admitted", status.admitted());
        figures.put("refused", status.refused());
        figures.put("would_refuse", status.wouldRefuse());
        figures.put("at_ceiling", status.atCeiling());
        GradientStatus gradient = status.gradient();
        if (gradient != null) {
            Map<String, @Nullable Object> known = new LinkedHashMap<>();
            known.put("phase", gradient.phase());
            known.put("reason", gradient.reason());
            known.put("baseline_ms", knownMillis(gradient.baselineNanos()));
            known.put("latency_ms", knownMillis(gradient.latencyNanos()));
            figures.put("gradient", known);
        }
        FleetStatus fleet = status.fleet();
        if (fleet != null) {
            figures.put(
                    "fleet",
                    new Fleet(
                            fleet.connected(), fleet.fleetLimit(), fleet.leased(), fleet.fallback(), fleet.members()));
        }
        return figures;
    }

    private static @Nullable Double knownMillis(long nanos) {
        return nanos == 0 ? null : nanos / 1e6;
    }

    record Fleet(boolean connected, int limit, int leased, int fallback, int members) {}
}
