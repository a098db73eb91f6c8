package headgate.core.metrics;

import headgate.core.http.Reason;
import headgate.core.observe.GatewayStatus;
import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import io.micrometer.core.instrument.Tags;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Names the gateway's metrics. Every label's value comes from the configuration or a fixed list, none from a client. */
final class GatewayMetrics {
    private final Scrape out = new Scrape();

    private GatewayMetrics() {}

    static String scrape(GatewayStatus status, Collection<RouteMeters> routes, long droppedLines) {
        GatewayMetrics metrics = new GatewayMetrics();
        metrics.gateway(status, droppedLines);
        status.pools().forEach(metrics::pool);
        for (GatewayStatus.Route route : status.routes()) {
            LimiterStatus limit = route.limit();
            if (limit != null) {
                metrics.limiter(Tags.of("pool", route.pool(), "route", route.name()), limit);
            }
        }
        routes.forEach(metrics::calls);
        metrics.durations(
                routes.stream().filter(meters -> !meters.route.isEmpty()).toList());
        ProcessMetrics.addTo(metrics.out);
        return metrics.out.finish();
    }

    private void gateway(GatewayStatus status, long droppedLines) {
        Tags none = Tags.empty();
        out.gauge("engine", "Always 1; the label names the engine.", Tags.of("engine", status.engine()), 1);
        out.flag("draining", "1 while the gateway shuts down.", none, status.draining());
        out.gauge("client_connections", "Open connections from clients.", none, status.clientConnections());
        out.gauge("open_requests", "Requests that have begun and not ended.", none, status.calls());
        out.gauge("buffered_bytes", "Body bytes that are read ahead.", none, (double) status.bufferedBytes());
        out.gauge("config_generation", "Rises when a reload is applied.", none, (double) status.generation());
        out.flag("config_valid", "0 while the last reload stands rejected.", none, status.configError() == null);
        out.counter("config_reload_failures", "Rejected reloads.", none, (double) status.failedReloads());
        out.counter("access_log_dropped", "Access log lines that were lost.", none, (double) droppedLines);
    }

    private void pool(GatewayStatus.Pool pool) {
        Tags tags = Tags.of("pool", pool.name());
        limiter(tags.and("route", ""), pool.limit());
        out.counter("retries", "Attempts after a request's first.", tags, (double) pool.retries());
        for (GatewayStatus.Server server : pool.servers()) {
            Tags own = tags.and("server", server.url());
            out.flag("server_healthy", "1 while the server counts as healthy.", own, server.healthy());
            out.flag("server_ejected", "1 while the server is left out after failures.", own, server.ejected());
            out.gauge("server_in_flight", "Requests at the server.", own, server.inFlight());
            out.gauge("server_idle_connections", "Kept-alive connections not in use.", own, server.idleConnections());
        }
    }

    private void limiter(Tags tags, LimiterStatus limit) {
        Tags kind = tags.and("policy", word(limit.policy()), "mode", word(limit.mode()));
        out.gauge("limit_policy", "Always 1; the labels name the policy and mode.", kind, 1);
        if (limit.policy() != Policy.NONE) {
            out.gauge("limit", "How many requests may be in flight.", tags, limit.limit());
        }
        out.gauge("in_flight", "Requests that hold a permit.", tags, limit.inFlight());
        out.gauge("queued", "Requests that wait for a permit.", tags, limit.queued());
        out.counter("limit_admitted", "Permits given.", tags, (double) limit.admitted());
        out.counter("limit_refused", "Requests that this limit refused.", tags, (double) limit.refused());
        out.counter("limit_would_refuse", "Requests that found the limit full in observe mode.", tags, (double)
                limit.wouldRefuse());
        out.flag("limit_at_ceiling", "1 while a gradient refuses at max-concurrent.", tags, limit.atCeiling());
        GradientStatus gradient = limit.gradient();
        if (gradient != null) {
            out.gauge("gradient_baseline_seconds", "Latency with no overload.", tags, gradient.baselineNanos() / 1e9);
            out.gauge("gradient_latency_seconds", "Latency now.", tags, gradient.latencyNanos() / 1e9);
        }
        FleetStatus fleet = limit.fleet();
        if (fleet != null) {
            out.flag("fleet_store_up", "0 while the gateway runs on fallback-concurrent.", tags, fleet.connected());
            out.gauge("fleet_limit", "The whole fleet's limit.", tags, fleet.fleetLimit());
            out.gauge("fleet_leased", "Permits that this gateway has on lease.", tags, fleet.leased());
            out.gauge("fleet_members", "Gateways that hold or want permits.", tags, fleet.members());
        }
    }

    private void calls(RouteMeters meters) {
        Tags tags = Tags.of("pool", meters.pool, "route", meters.route);
        for (int hundreds = 0; hundreds < RouteMeters.CLASSES; hundreds++) {
            out.counter(
                    "requests",
                    "Requests that ended, by the class of status that the client was sent.",
                    tags.and("code", hundreds == 0 ? "none" : hundreds + "xx"),
                    (double) meters.inClass(hundreds));
        }
        Counts counts = meters.counts();
        out.counter("requests_abandoned", "Requests whose client left first.", tags, (double) counts.abandoned());
        // Zeros too: rate() misses the first burst of a series that appears with it.
        for (Reason reason : Reason.values()) {
            if (reason.counted() != reason) {
                continue;
            }
            out.counter(
                    "refusals",
                    "Requests that the gateway answered itself or cut off.",
                    tags.and("reason", reason.word()),
                    counts.refusals().getOrDefault(reason, 0L).doubleValue());
        }
    }

    private void durations(List<RouteMeters> routes) {
        out.histogram("request_duration_seconds", "The whole time of forwarded requests.", routes, m -> m.total);
        out.histogram(
                "server_latency_seconds", "From the last request byte to the response head.", routes, m -> m.server);
        out.histogram("queue_wait_seconds", "The wait for a permit.", routes, m -> m.queueWait);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
