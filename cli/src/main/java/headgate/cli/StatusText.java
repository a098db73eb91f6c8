package headgate.cli;

import static headgate.cli.Figures.count;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Puts the answer of {@code /status} into lines for a terminal. */
final class StatusText {
    private final List<String> lines = new ArrayList<>();

    private StatusText() {}

    static List<String> of(String address, Json status) {
        StatusText text = new StatusText();
        text.gateway(address, status);
        status.get("pools").fields().forEach((name, pool) -> {
            text.pool(name, pool);
            status.get("routes").fields().forEach((routeName, route) -> {
                if (route.text("pool").equals(name) && route.has("limit")) {
                    text.limit("route", routeName + ": ", route.get("limit"));
                }
            });
        });
        return text.lines;
    }

    private void gateway(String address, Json status) {
        String starting = status.is("draining") ? "draining" : "starting";
        lines.add("Headgate at " + address + ": " + (status.is("ready") ? "ready" : starting) + ", "
                + status.text("engine") + " engine");
        row(
                "clients",
                figure(status, "client_connections") + " connected, " + figure(status, "open_requests")
                        + " waiting for or receiving an answer");
        Json config = status.get("config");
        String reloaded = config.text("last_reload").replaceFirst("\\.\\d+Z$", "Z");
        row(
                "config",
                "generation " + config.text("generation") + (reloaded.isEmpty() ? "" : ", last reload " + reloaded));
        if (config.has("error")) {
            row("WARNING", "that reload was rejected, and the gateway runs on as before:");
            config.text("error").lines().forEach(line -> row("", line));
        }
        if (status.get("unrouted").has("refusals")) {
            row("unrouted", reasons(status.get("unrouted")));
        }
    }

    private void pool(String name, Json pool) {
        lines.add("");
        lines.add("Pool " + name);
        limit("limit", "", pool.get("limit"));
        if (pool.has("last_second")) {
            Json recent = pool.get("last_second");
            row("a second", outcomes(recent, recent.number("seconds")));
            if (recent.has("latency_ms")) {
                row(
                        "latency",
                        millis(recent, "latency_ms") + " at the service, " + millis(recent, "queue_wait_ms")
                                + " in the queue");
            }
        }
        row("in all", outcomes(pool, 1));
        if (pool.has("refusals")) {
            row("refused", reasons(pool));
        }
        for (Json server : pool.get("servers").items()) {
            String unhealthy = server.is("ejected") ? "EJECTED" : "DOWN";
            row(
                    "server",
                    server.text("url") + " " + (server.is("healthy") ? "healthy" : unhealthy) + ", "
                            + figure(server, "in_flight") + " in flight");
        }
    }

    private void limit(String label, String whose, Json limit) {
        String size = limit.has("limit") ? figure(limit, "limit") : "none";
        row(
                label,
                whose + size + " (policy " + limit.text("policy") + "), " + figure(limit, "in_flight") + " in flight, "
                        + figure(limit, "queued") + " queued");
        if (limit.has("gradient")) {
            Json gradient = limit.get("gradient");
            row("", "last move: " + gradient.text("reason"));
            row("", "latency " + millis(gradient, "latency_ms") + ", baseline " + millis(gradient, "baseline_ms"));
        }
        if (limit.text("mode").equals("observe")) {
            row("", "observing only: about " + figure(limit, "would_refuse") + " would have been refused");
        }
        if (limit.is("at_ceiling")) {
            row("WARNING", "refusing at max-concurrent; raise that if the service can take more");
        }
        Json fleet = limit.get("fleet");
        if (fleet.is("connected")) {
            row("", "leases " + figure(fleet, "leased") + " of the fleet's " + figure(fleet, "limit"));
        } else if (limit.has("fleet")) {
            row("WARNING", "the fleet's store is away; running on fallback-concurrent " + figure(fleet, "fallback"));
        }
    }

    private static String outcomes(Json counts, double seconds) {
        Json refusals = counts.get("refusals");
        double refused = refusals.fields().keySet().stream()
                .mapToDouble(refusals::number)
                .sum();
        return count(counts.number("served") / seconds) + " served, " + count(refused / seconds) + " refused, "
                + count(counts.number("server_errors") / seconds) + " server errors, "
                + count(counts.number("abandoned") / seconds) + " abandoned";
    }

    private static String reasons(Json counts) {
        Json refusals = counts.get("refusals");
        return refusals.fields().keySet().stream()
                .map(reason -> reason + " " + figure(refusals, reason))
                .collect(joining(", "));
    }

    private static String figure(Json object, String name) {
        return count(object.number(name));
    }

    private static String millis(Json object, String name) {
        return object.has(name) ? Figures.millis(object.number(name)) : "unknown";
    }

    private void row(String label, String text) {
        lines.add("  %-9s %s".formatted(label, text));
    }
}
