package headgate.core.admin;

import headgate.core.gateway.ReloadResult;
import headgate.core.http.Reason;
import headgate.core.metrics.Counts;
import headgate.core.metrics.Sample;
import headgate.core.metrics.Telemetry;
import headgate.core.observe.GatewayStatus;
import headgate.limits.FleetStatus;
import headgate.limits.GradientStatus;
import headgate.limits.LimiterStatus;
import headgate.limits.Policy;
import headgate.limits.Scope;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes the admin port's JSON. Scripts depend on these names: add to them, and change none. */
final class StatusJson {
    private final JsonGenerator json;

    StatusJson(JsonGenerator json) {
        this.json = json;
    }

    void status(GatewayStatus status, boolean ready, Telemetry telemetry) {
        json.writeStartObject()
                .writeStringProperty("engine", status.engine())
                .writeBooleanProperty("ready", ready)
                .writeBooleanProperty("draining", status.draining())
                .writeNumberProperty("client_connections", status.clientConnections())
                .writeNumberProperty("open_requests", status.calls())
                .writeNumberProperty("buffered_bytes", status.bufferedBytes())
                .writeNumberProperty("spilled_bytes", status.spilledBytes())
                .writeNumberProperty("memory_held_bytes", status.memory().held())
                .writeNumberProperty("memory_budget_bytes", status.memory().budget())
                .writeBooleanProperty("gateway_is_bottleneck", status.ownDelay().bottleneck());
        decimal("own_delay_ms", status.ownDelay().nanos() / 1e6);
        config(status);

        Map<String, Counts> byPool = telemetry.countsByPool();
        json.writeObjectPropertyStart("pools");
        for (GatewayStatus.Pool pool : status.pools()) {
            pool(pool, byPool.get(pool.name()), telemetry.history(pool.name(), 1));
        }
        json.writeEndObject();

        Map<String, Counts> byRoute = telemetry.countsByRoute();
        json.writeObjectPropertyStart("routes");
        status.routes().forEach(route -> route(route, byRoute.get(route.name())));
        json.writeEndObject();

        json.writeObjectPropertyStart("unrouted");
        requests(byRoute.get(""));
        json.writeEndObject().writeEndObject();
    }

    private void config(GatewayStatus status) {
        Instant lastReload = status.lastReload();
        json.writeObjectPropertyStart("config")
                .writeNumberProperty("generation", status.generation())
                .writeStringProperty("error", status.configError())
                .writeStringProperty("last_reload", lastReload == null ? null : lastReload.toString())
                .writeNumberProperty("failed_reloads", status.failedReloads());
        strings("changes", status.lastChanges());
        json.writeEndObject();
    }

    private void pool(GatewayStatus.Pool pool, @Nullable Counts counts, List<Sample> newest) {
        json.writeObjectPropertyStart(pool.name());
        limit(pool.limit(), pool.mostRefused());
        json.writeArrayPropertyStart("servers");
        for (GatewayStatus.Server server : pool.servers()) {
            json.writeStartObject()
                    .writeStringProperty("url", server.url())
                    .writeBooleanProperty("healthy", server.healthy())
                    .writeBooleanProperty("ejected", server.ejected())
                    .writeNumberProperty("in_flight", server.inFlight())
                    .writeNumberProperty("idle_connections", server.idleConnections())
                    .writeBooleanProperty("failing", server.failing())
                    .writeEndObject();
        }
        json.writeEndArray()
                .writeBooleanProperty("health_checked", pool.healthChecked())
                .writeNumberProperty("retries", pool.retries());
        requests(counts);
        json.writeName("last_second");
        if (newest.isEmpty()) {
            json.writeNull();
        } else {
            sample(newest.getLast());
        }
        json.writeEndObject();
    }

    private void route(GatewayStatus.Route route, @Nullable Counts counts) {
        json.writeObjectPropertyStart(route.name())
                .writeStringProperty("pool", route.pool())
                .writeStringProperty("priority", word(route.priority()));
        if (route.weights().size() > 1) {
            json.writeObjectPropertyStart("weights");
            route.weights().forEach(json::writeNumberProperty);
            json.writeEndObject();
        }
        LimiterStatus limit = route.limit();
        if (limit != null) {
            limit(limit, route.mostRefused());
        } else {
            json.writeNullProperty("limit");
        }
        if (route.rateLimit() != null) {
            rateLimit(route.rateLimit());
        }
        requests(counts);
        json.writeEndObject();
    }

    private void limit(LimiterStatus limit, List<GatewayStatus.RefusedKey> mostRefused) {
        json.writeObjectPropertyStart("limit");
        occupancy(limit);
        json.writeStringProperty("mode", word(limit.mode()))
                .writeNumberProperty("admitted", limit.admitted())
                .writeNumberProperty("refused", limit.refused())
                .writeNumberProperty("would_refuse", limit.wouldRefuse())
                .writeBooleanProperty("at_ceiling", limit.atCeiling());
        mostRefused(mostRefused);
        GradientStatus gradient = limit.gradient();
        if (gradient != null) {
            json.writeObjectPropertyStart("gradient")
                    .writeStringProperty("phase", gradient.phase())
                    .writeStringProperty("reason", gradient.reason());
            decimal("baseline_ms", knownMillis(gradient.baselineNanos()));
            decimal("latency_ms", knownMillis(gradient.latencyNanos()));
            json.writeEndObject();
        }
        FleetStatus fleet = limit.fleet();
        if (fleet != null) {
            json.writeObjectPropertyStart("fleet")
                    .writeBooleanProperty("connected", fleet.connected())
                    .writeNumberProperty("limit", fleet.fleetLimit())
                    .writeNumberProperty("leased", fleet.leased())
                    .writeNumberProperty("fallback", fleet.fallback())
                    .writeNumberProperty("members", fleet.members())
                    .writeEndObject();
        }
        json.writeEndObject();
    }

    private void rateLimit(GatewayStatus.RateLimit limit) {
        json.writeObjectPropertyStart("rate_limit")
                .writeStringProperty("rate", limit.config().rate().toString())
                .writeNumberProperty("burst", limit.config().burst())
                .writeStringProperty("mode", word(limit.config().mode()))
                .writeNumberProperty("admitted", limit.admitted())
                .writeNumberProperty("refused", limit.refused())
                .writeNumberProperty("would_refuse", limit.wouldRefuse());
        if (limit.config().scope() == Scope.FLEET) {
            json.writeBooleanProperty("connected", limit.shared());
        }
        mostRefused(limit.mostRefused());
        json.writeEndObject();
    }

    private void mostRefused(List<GatewayStatus.RefusedKey> mostRefused) {
        json.writeArrayPropertyStart("most_refused");
        for (GatewayStatus.RefusedKey each : mostRefused) {
            json.writeStartObject()
                    .writeStringProperty("key", each.key())
                    .writeNumberProperty("refused", each.refused())
                    .writeEndObject();
        }
        json.writeEndArray();
    }

    private void occupancy(LimiterStatus limit) {
        json.writeStringProperty("policy", word(limit.policy()));
        if (limit.policy() == Policy.NONE) {
            json.writeNullProperty("limit");
        } else {
            json.writeNumberProperty("limit", limit.limit());
        }
        json.writeNumberProperty("in_flight", limit.inFlight())
                .writeNumberProperty("queued", limit.queued())
                .writeNumberProperty("streaming", limit.streaming())
                .writeNumberProperty("parked", limit.parked());
    }

    /** Null stands for a pool that no route names. */
    private void requests(@Nullable Counts known) {
        Counts counts = known == null ? Counts.NONE : known;
        json.writeNumberProperty("served", counts.served())
                .writeNumberProperty("server_errors", counts.serverErrors())
                .writeNumberProperty("abandoned", counts.abandoned());
        reasons("refusals", counts.refusals());
        if (!counts.routeRefusals().isEmpty()) {
            reasons("route_refusals", counts.routeRefusals());
        }
    }

    private void reasons(String name, Map<Reason, Long> counts) {
        json.writeObjectPropertyStart(name);
        counts.forEach((reason, count) -> json.writeNumberProperty(reason.word(), count));
        json.writeEndObject();
    }

    void history(List<Sample> samples) {
        json.writeStartArray();
        samples.forEach(this::sample);
        json.writeEndArray();
    }

    void histories(Collection<String> pools, Function<String, List<Sample>> samples) {
        json.writeStartObject();
        for (String pool : pools) {
            json.writeName(pool);
            history(samples.apply(pool));
        }
        json.writeEndObject();
    }

    private void sample(Sample sample) {
        json.writeStartObject().writeNumberProperty("time_ms", sample.epochMillis());
        decimal("seconds", sample.seconds());
        occupancy(sample.limit());
        requests(sample.counts());
        decimal("latency_ms", sample.latencyMillis());
        GradientStatus gradient = sample.limit().gradient();
        decimal("baseline_ms", knownMillis(gradient == null ? 0 : gradient.baselineNanos()));
        decimal("queue_wait_ms", sample.queueWaitMillis());
        decimal("duration_ms", sample.durationMillis());
        decimal("own_delay_ms", sample.ownDelayMillis());
        if (!sample.refusingRoutes().isEmpty()) {
            strings("refusing_routes", sample.refusingRoutes());
        }
        json.writeEndObject();
    }

    void applied(ReloadResult.Applied applied) {
        json.writeStartObject().writeNumberProperty("generation", applied.generation());
        strings("changes", applied.changes());
        json.writeEndObject();
    }

    void rejected(ReloadResult.Rejected rejected) {
        json.writeStartObject();
        strings("errors", rejected.errors());
        json.writeEndObject();
    }

    private void strings(String name, List<String> values) {
        json.writeArrayPropertyStart(name);
        values.forEach(json::writeString);
        json.writeEndArray();
    }

    /** Writes three decimals at most, and null for NaN. */
    private void decimal(String name, double value) {
        if (Double.isNaN(value)) {
            json.writeNullProperty(name);
        } else {
            json.writeNumberProperty(name, Math.rint(value * 1000) / 1000);
        }
    }

    private static double knownMillis(long nanos) {
        return nanos == 0 ? Double.NaN : nanos / 1e6;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
