package headgate.core.metrics;

import headgate.core.http.GrpcStatus;
import headgate.core.http.Reason;
import headgate.core.observe.GatewayStatus;
import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import headgate.limits.Scope;
import io.prometheus.metrics.model.snapshots.Labels;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;

/**
 * Names the gateway's metrics. Every label's value comes from the configuration or a fixed list, none from a client.
 */
final class GatewayMetrics {
    /** With more routes, refusals and histograms that are still zero are left out. They are most of the text. */
    static final int MAX_ROUTES_WITH_ZEROS = 500;

    /** What was not written because its reader was slow or away. */
    record Losses(long logLines, long spans) {}

    private final Scrape out = new Scrape();

    private GatewayMetrics() {}

    static Scrape scrape(
            GatewayStatus status, Collection<RouteMeters> routes, Losses losses, Map<Path, Instant> expiries) {
        GatewayMetrics metrics = new GatewayMetrics();
        metrics.gateway(status, losses);
        expiries.forEach(metrics::certificate);
        status.pools().forEach(metrics::pool);
        for (GatewayStatus.Route route : status.routes()) {
            LimiterStatus limit = route.limit();
            if (limit != null) {
                metrics.limiter(Labels.of("pool", route.pool(), "route", route.name()), limit);
            }
            if (route.rateLimit() != null) {
                metrics.rateLimit(Labels.of("route", route.name()), route.rateLimit());
            }
        }
        boolean zeros = status.routes().size() <= MAX_ROUTES_WITH_ZEROS;
        routes.forEach(meters -> metrics.calls(meters, zeros));
        ProcessMetrics.addTo(metrics.out);
        return metrics.out;
    }

    private void gateway(GatewayStatus status, Losses losses) {
        Labels none = Labels.EMPTY;
        out.gauge("engine", "Always 1; the label names the engine.", Labels.of("engine", status.engine()), 1);
        out.flag("draining", "1 while the gateway shuts down.", none, status.draining());
        out.gauge("client_connections", "Open connections from clients.", none, status.clientConnections());
        out.gauge("open_requests", "Requests that have begun and not ended.", none, status.calls());
        out.gauge("buffered_bytes", "Body bytes that are read ahead.", none, (double) status.bufferedBytes());
        out.gauge("spilled_bytes", "Disk that buffered bodies hold.", none, (double) status.spilledBytes());
        out.gauge("memory_held_bytes", "Memory counted for connections and requests.", none, (double)
                status.memory().held());
        out.gauge("memory_budget_bytes", "The most that they may hold.", none, (double)
                status.memory().budget());
        out.gauge(
                "own_delay_seconds",
                "How late the gateway's own work runs.",
                none,
                status.ownDelay().nanos() / 1e9);
        out.flag(
                "gateway_is_bottleneck",
                "1 while the gateway itself holds requests up.",
                none,
                status.ownDelay().bottleneck());
        out.gauge("config_generation", "Rises when a reload is applied.", none, (double) status.generation());
        out.flag("config_valid", "0 while the last reload stands rejected.", none, status.configError() == null);
        out.counter("config_reload_failures", "Rejected reloads.", none, (double) status.failedReloads());
        out.counter("access_log_dropped", "Access log lines that were lost.", none, (double) losses.logLines);
        out.counter("spans_dropped", "Spans that did not reach the collector.", none, (double) losses.spans);
    }

    private void certificate(Path file, Instant end) {
        Labels labels = Labels.of("cert", file.toString());
        out.gauge("tls_expiry_seconds", "When the certificate expires, in Unix time.", labels, (double)
                end.getEpochSecond());
    }

    private void pool(GatewayStatus.Pool pool) {
        Labels labels = Labels.of("pool", pool.name());
        limiter(labels.add("route", ""), pool.limit());
        out.counter("retries", "Attempts after a request's first.", labels, (double) pool.retries());
        for (GatewayStatus.Server server : pool.servers()) {
            Labels own = labels.add("server", server.url());
            out.flag("server_healthy", "1 while the server counts as healthy.", own, server.healthy());
            out.flag("server_ejected", "1 while the server is left out after failures.", own, server.ejected());
            out.flag("server_failing", "1 while its latest requests have failed.", own, server.failing());
            out.gauge("server_in_flight", "Requests at the server.", own, server.inFlight());
            out.gauge("server_idle_connections", "Kept-alive connections not in use.", own, server.idleConnections());
        }
    }

    private void limiter(Labels labels, LimiterStatus limit) {
        Labels kind = labels.add("policy", word(limit.policy())).add("mode", word(limit.mode()));
        out.gauge("limit_policy", "Always 1; the labels name the policy and mode.", kind, 1);
        if (limit.policy() != Policy.NONE) {
            out.gauge("limit", "How many requests may be in flight.", labels, limit.limit());
        }
        out.gauge("in_flight", "Requests that hold a permit.", labels, limit.inFlight());
        out.gauge("streaming", "Requests in flight whose answer is flowing in pieces.", labels, limit.streaming());
        out.gauge("parked", "Open requests that are idle, and hold no permit.", labels, limit.parked());
        out.gauge("queued", "Requests that wait for a permit.", labels, limit.queued());
        out.counter("limit_admitted", "Permits given.", labels, (double) limit.admitted());
        out.counter("limit_refused", "Requests that this limit refused.", labels, (double) limit.refused());
        out.counter("limit_would_refuse", "Requests that found the limit full in observe mode.", labels, (double)
                limit.wouldRefuse());
        out.flag("limit_at_ceiling", "1 while a gradient refuses at max-concurrent.", labels, limit.atCeiling());
        GradientStatus gradient = limit.gradient();
        if (gradient != null) {
            out.gauge("gradient_baseline_seconds", "Latency with no overload.", labels, gradient.baselineNanos() / 1e9);
            out.gauge("gradient_latency_seconds", "Latency now.", labels, gradient.latencyNanos() / 1e9);
        }
        FleetStatus fleet = limit.fleet();
        if (fleet != null) {
            out.flag("fleet_store_up", "0 while the gateway runs on fallback-concurrent.", labels, fleet.connected());
            out.gauge("fleet_limit", "The whole fleet's limit.", labels, fleet.fleetLimit());
            out.gauge("fleet_leased", "Permits that this gateway has on lease.", labels, fleet.leased());
            out.gauge("fleet_members", "Gateways that hold or want permits.", labels, fleet.members());
        }
    }

    private void rateLimit(Labels labels, GatewayStatus.RateLimit limit) {
        out.counter("rate_limit_would_refuse", "Requests past a rate limit in observe mode.", labels, (double)
                limit.wouldRefuse());
        if (limit.config().scope() == Scope.FLEET) {
            out.flag("rate_limit_store_up", "0 while each gateway counts alone.", labels, limit.shared());
        }
    }

    private void calls(RouteMeters meters, boolean zeros) {
        Labels labels = Labels.of("pool", meters.pool(), "route", meters.route());
        for (int hundreds = 0; hundreds < RouteMeters.CLASSES; hundreds++) {
            out.counter(
                    "requests",
                    "Requests that ended, by the class of status that the client was sent.",
                    labels.add("code", hundreds == 0 ? "none" : hundreds + "xx"),
                    (double) meters.inClass(hundreds));
        }
        for (GrpcStatus status : GrpcStatus.values()) {
            long count = meters.withGrpcStatus(status);
            if (count > 0 || (zeros && meters.hasGrpcCalls())) {
                out.counter(
                        "grpc_requests",
                        "gRPC calls that ended, by status.",
                        labels.add("grpc_status", status.name()),
                        (double) count);
            }
        }
        Counts counts = meters.counts();
        out.counter("requests_abandoned", "Requests whose client left first.", labels, (double) counts.abandoned());
        out.counter(
                "server_errors", "Requests that a server answered with a 5xx.", labels, (double) counts.serverErrors());
        // Zeros too: rate() misses the first burst of a series that appears with it.
        for (Reason reason : Reason.values()) {
            long count = counts.refusals().getOrDefault(reason, 0L);
            if (reason.counted() != reason || (count == 0 && !zeros)) {
                continue;
            }
            out.counter(
                    "refusals",
                    "Requests that the gateway answered itself or cut off.",
                    labels.add("reason", reason.word()),
                    (double) count);
        }
        if (!meters.route().isEmpty() && (zeros || meters.ended() > 0)) {
            durations(labels, meters);
        }
    }

    private void durations(Labels labels, RouteMeters meters) {
        out.histogram("request_duration_seconds", "The whole time of forwarded requests.", labels, meters.total);
        out.histogram(
                "server_latency_seconds", "From the last request byte to the response head.", labels, meters.server);
        out.histogram("queue_wait_seconds", "The wait for a permit.", labels, meters.queueWait);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
