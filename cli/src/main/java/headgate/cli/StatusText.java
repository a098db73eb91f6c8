package headgate.cli;

import static headgate.cli.Figures.count;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Puts the answer of {@code /status} into lines for a terminal. What another release leaves out reads as empty. */
final class StatusText {
    private final List<String> lines = new ArrayList<>();

    private StatusText() {}

    static List<String> of(String address, JsonNode status) {
        StatusText text = new StatusText();
        text.gateway(address, status);
        status.path("pools").forEachEntry((name, pool) -> {
            text.pool(name, pool);
            status.path("routes").forEachEntry((routeName, route) -> {
                if (route.path("pool").asString("").equals(name) && route.hasNonNull("limit")) {
                    text.limit("route", routeName + ": ", route.path("limit"));
                }
            });
        });
        return text.lines;
    }

    private void gateway(String address, JsonNode status) {
        String starting = status.path("draining").asBoolean(false) ? "draining" : "starting";
        lines.add("Headgate at " + address + ": " + (status.path("ready").asBoolean(false) ? "ready" : starting) + ", "
                + status.path("engine").asString("") + " engine");
        row(
                "clients",
                figure(status, "client_connections") + " connected, " + figure(status, "open_requests")
                        + " waiting for or receiving an answer");
        if (status.path("gateway_is_bottleneck").asBoolean(false)) {
            row("WARNING", "the gateway itself runs " + millis(status, "own_delay_ms") + " late; give it more CPU");
        }
        JsonNode config = status.path("config");
        String reloaded = config.path("last_reload").asString("").replaceFirst("\\.\\d+Z$", "Z");
        row(
                "config",
                "generation " + config.path("generation").asString("")
                        + (reloaded.isEmpty() ? "" : ", last reload " + reloaded));
        if (config.hasNonNull("error")) {
            row("WARNING", "that reload was rejected, and the gateway runs on as before:");
            config.path("error").asString("").lines().forEach(line -> row("", line));
        }
        if (status.path("unrouted").hasNonNull("refusals")) {
            row("unrouted", reasons(status.path("unrouted")));
        }
    }

    private void pool(String name, JsonNode pool) {
        lines.add("");
        lines.add("Pool " + name);
        limit("limit", "", pool.path("limit"));
        if (pool.hasNonNull("last_second")) {
            JsonNode recent = pool.path("last_second");
            row("a second", outcomes(recent, recent.path("seconds").asDouble(0)));
            if (recent.hasNonNull("latency_ms")) {
                row(
                        "latency",
                        millis(recent, "latency_ms") + " at the service, " + millis(recent, "queue_wait_ms")
                                + " in the queue");
            }
        }
        row("in all", outcomes(pool, 1));
        if (pool.hasNonNull("refusals")) {
            row("refused", reasons(pool));
        }
        for (JsonNode server : pool.path("servers")) {
            String unhealthy = server.path("ejected").asBoolean(false) ? "EJECTED" : "DOWN";
            String inUse = server.path("failing").asBoolean(false) ? "FAILING" : "healthy";
            row(
                    "server",
                    server.path("url").asString("") + " "
                            + (server.path("healthy").asBoolean(false) ? inUse : unhealthy) + ", "
                            + figure(server, "in_flight") + " in flight");
        }
    }

    private void limit(String label, String whose, JsonNode limit) {
        String size = limit.hasNonNull("limit") ? figure(limit, "limit") : "none";
        row(
                label,
                whose + size + " (policy " + limit.path("policy").asString("") + "), " + figure(limit, "in_flight")
                        + " in flight, " + figure(limit, "queued") + " queued");
        if (limit.path("streaming").asInt(0) + limit.path("parked").asInt(0) > 0) {
            row(
                    "",
                    figure(limit, "streaming") + " of those in flight are streaming; " + figure(limit, "parked")
                            + " more are parked");
        }
        if (limit.hasNonNull("gradient")) {
            JsonNode gradient = limit.path("gradient");
            row("", "last move: " + gradient.path("reason").asString(""));
            row("", "latency " + millis(gradient, "latency_ms") + ", baseline " + millis(gradient, "baseline_ms"));
        }
        if (limit.path("mode").asString("").equals("observe")) {
            row("", "observing only: about " + figure(limit, "would_refuse") + " would have been refused");
        }
        if (!limit.path("most_refused").isEmpty()) {
            row(
                    "",
                    "most refused: "
                            + limit.path("most_refused")
                                    .valueStream()
                                    .map(each -> "'" + each.path("key").asString("") + "' " + figure(each, "refused"))
                                    .collect(joining(", ")));
        }
        if (limit.path("at_ceiling").asBoolean(false)) {
            row("WARNING", "refusing at max-concurrent; raise that if the service can take more");
        }
        JsonNode fleet = limit.path("fleet");
        if (fleet.path("connected").asBoolean(false)) {
            row("", "leases " + figure(fleet, "leased") + " of the fleet's " + figure(fleet, "limit"));
        } else if (limit.hasNonNull("fleet")) {
            row("WARNING", "the fleet's store is away; running on fallback-concurrent " + figure(fleet, "fallback"));
        }
    }

    private static String outcomes(JsonNode counts, double seconds) {
        JsonNode refusals = counts.path("refusals");
        double refused =
                refusals.valueStream().mapToDouble(count -> count.asDouble(0)).sum();
        return count(counts.path("served").asDouble(0) / seconds) + " served, " + count(refused / seconds)
                + " refused, "
                + count(counts.path("server_errors").asDouble(0) / seconds) + " server errors, "
                + count(counts.path("abandoned").asDouble(0) / seconds) + " abandoned";
    }

    private static String reasons(JsonNode counts) {
        JsonNode refusals = counts.path("refusals");
        return refusals.propertyNames().stream()
                .map(reason -> reason + " " + figure(refusals, reason))
                .collect(joining(", "));
    }

    private static String figure(JsonNode object, String name) {
        return count(object.path(name).asDouble(0));
    }

    private static String millis(JsonNode object, String name) {
        return object.hasNonNull(name) ? Figures.millis(object.path(name).asDouble(0)) : "unknown";
    }

    private void row(String label, String text) {
        lines.add("  %-9s %s".formatted(label, text));
    }
}
