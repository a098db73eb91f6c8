package headgate.core.metrics;

import headgate.core.config.LimitConfig;
import headgate.core.config.Rate;
import headgate.core.config.RateLimitConfig;
import headgate.core.http.GrpcStatus;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import headgate.core.observe.GatewayStatus;
import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.LimiterStatus;
import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Priority;
import headgate.limits.Scope;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Fixed values for what the gateway reports. */
final class Samples {
    private Samples() {}

    static CallRecord served(String target, int status, long serverNanos) {
        return new Call(
                "id-1",
                "10.0.0.9",
                "GET",
                target,
                Protocol.HTTP_1_1,
                "shop.test",
                "http://10.0.0.1:80",
                1,
                status,
                null,
                true,
                3,
                5,
                0,
                serverNanos,
                serverNanos + 250_000,
                null,
                Priority.NORMAL,
                null,
                false,
                null);
    }

    static CallRecord refused(Reason reason, long queuedNanos) {
        return new Call(
                "id-2",
                "10.0.0.9",
                "GET",
                "/",
                Protocol.HTTP_2,
                null,
                null,
                0,
                reason.status(),
                reason,
                true,
                0,
                90,
                queuedNanos,
                -1,
                queuedNanos,
                "acme",
                Priority.LOW,
                CallRecord.Refuser.POOL,
                false,
                GrpcStatus.of(reason));
    }

    /** Pools with every optional part: a gradient, a fleet and a server. */
    static GatewayStatus status(boolean atCeiling, String... pools) {
        LimiterStatus limit = new Limit(
                Policy.GRADIENT,
                Mode.ENFORCE,
                40,
                40,
                0,
                0,
                0,
                0,
                atCeiling,
                new Gradient("open", "", 1, 1),
                new Fleet(true, 1, 1, 1, 1));
        List<GatewayStatus.Server> servers =
                List.of(new GatewayStatus.Server("http://10.0.0.1:80", true, false, false, 0, 0));
        var oneASecond = new RateLimitConfig(
                new Rate(1, Duration.ofSeconds(1)), 1, new LimitConfig.FairBy.None(), Mode.OBSERVE, Scope.FLEET);
        var rate = new GatewayStatus.RateLimit(oneASecond, 0, 0, 0, true, List.of());
        return new GatewayStatus(
                "loom",
                1,
                null,
                null,
                List.of(),
                0,
                false,
                0,
                0,
                0,
                0,
                new GatewayStatus.Memory(0, 1),
                new GatewayStatus.OwnDelay(0, false),
                Arrays.stream(pools)
                        .map(name -> new GatewayStatus.Pool(name, limit, servers, true, 0, List.of()))
                        .toList(),
                List.of(new GatewayStatus.Route("login", "", Map.of(), Priority.NORMAL, null, List.of(), rate)));
    }

    private record Call(
            String requestId,
            String clientAddress,
            String method,
            String target,
            Protocol protocol,
            String host,
            String server,
            int attempts,
            int status,
            Reason reason,
            boolean complete,
            long requestBytes,
            long responseBytes,
            long queuedNanos,
            long serverNanos,
            long totalNanos,
            String key,
            Priority priority,
            CallRecord.Refuser refusedBy,
            boolean wouldRefuse,
            GrpcStatus grpcStatus)
            implements CallRecord {}

    private record Limit(
            Policy policy,
            Mode mode,
            int limit,
            int inFlight,
            int queued,
            long admitted,
            long refused,
            long wouldRefuse,
            boolean atCeiling,
            GradientStatus gradient,
            FleetStatus fleet)
            implements LimiterStatus {}

    private record Gradient(String phase, String reason, long baselineNanos, long latencyNanos)
            implements GradientStatus {}

    private record Fleet(boolean connected, int leased, int fleetLimit, int fallback, int members)
            implements FleetStatus {}
}
