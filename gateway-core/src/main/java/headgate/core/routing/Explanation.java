package headgate.core.routing;

import headgate.core.config.Config;
import headgate.core.config.LimitConfig;
import headgate.core.config.ListenerConfig;
import headgate.core.config.PoolConfig;
import headgate.core.config.RateLimitConfig;
import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.Redirect;
import headgate.limits.LimitSpec;
import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Scope;
import headgate.limits.internal.yaml.Form;
import headgate.limits.internal.yaml.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** What {@code check --explain} prints: the route that a request takes, why no earlier one does, and what it meets. */
public final class Explanation {
    private final Config config;
    private final ClientRequest request;
    private final Forwarding forwarding;
    private final List<String> lines = new ArrayList<>();

    private Explanation(Config config, ClientRequest request, Forwarding forwarding) {
        this.config = config;
        this.request = request;
        this.forwarding = forwarding;
    }

    public static List<String> of(Config config, ClientRequest request, Forwarding forwarding) {
        Explanation explanation = new Explanation(config, request, forwarding);
        explanation.route();
        return explanation.lines;
    }

    private void route() {
        if (request.host() != null && !forwarding.proto().equalsIgnoreCase("https") && redirectsToHttps()) {
            return;
        }
        if (config.frameworkFile() != null) {
            lines.add(config.engine().frameworkKey() + " runs first, and may answer or change the request");
        }
        Router router = new Router(config.routes());
        String method = request.head().method();
        var believed = forwarding.believed(request);
        Router.Result result = router.route(method, request.host(), request.originForm(), believed);
        RouteQuery query = router.query(method, request.host(), new RawPath(request.originForm()), believed);
        if (result == Router.Miss.AMBIGUOUS) {
            lines.add(
                    "400 bad-request: a server could read this path as that of another route, or as outside its prefix");
            return;
        }
        int matched = result instanceof Router.Match match
                ? match.index()
                : config.routes().size();
        for (RouteConfig earlier : config.routes().subList(0, matched)) {
            String why = mismatch(earlier, query);
            lines.add("not route '" + earlier.name() + "': "
                    + (why.isEmpty() ? "a later guard claims this spelling" : why));
        }
        if (!(result instanceof Router.Match match)) {
            lines.add("404 no-route: no route matches");
            return;
        }
        RouteConfig route = config.routes().get(matched);
        lines.add("route '" + route.name() + "' matches"
                + (mismatch(route, query).isEmpty() ? "" : ", as a guard that a lenient server would read this as"));
        follow(route, match);
    }

    /** Names each listener that redirects. Returns true if no other takes plain HTTP. */
    private boolean redirectsToHttps() {
        List<ListenerConfig> plain =
                config.listeners().stream().filter(each -> !each.isSecure()).toList();
        plain.stream()
                .filter(ListenerConfig::redirectToHttps)
                .forEach(each -> lines.add("308 to HTTPS, on the listener " + each.authority()));
        return !plain.isEmpty() && plain.stream().allMatch(ListenerConfig::redirectToHttps);
    }

    /** Empty if the route matches. */
    private static String mismatch(RouteConfig route, RouteQuery query) {
        RoutePattern pattern = RoutePattern.of(route);
        if (!pattern.takesHost(query.host())) {
            return "the host is not " + String.join(" or ", route.host());
        }
        if (!pattern.takesPath(query.path())) {
            return "the path is not under " + route.path();
        }
        if (!pattern.takesMethods(query.methods())) {
            return "the method is not " + String.join(" or ", new TreeSet<>(route.methods()));
        }
        for (String name : pattern.headers().keySet()) {
            if (!pattern.takesHeader(name, query.headers())) {
                return "the header " + name + (query.headers().containsKey(name) ? " has another value" : " is absent");
            }
        }
        return "";
    }

    private void follow(RouteConfig route, Router.Match match) {
        if (!route.allow().isEmpty()) {
            String verdict = route.allows(forwarding.client()) ? " is allowed" : " gets 403 forbidden";
            add("allow", route.allow() + "; the client " + forwarding.client() + verdict);
        }
        if (route.rateLimit() != null) {
            add("rate-limit", describe(route.rateLimit()));
        }
        if (route.redirect() != null) {
            String rest = route.stripPrefix() ? match.rest() : match.target();
            add(
                    "redirect",
                    route.redirect().status() + " to "
                            + new Redirect(route.redirect()).location(request, forwarding, rest));
        } else if (route.respond() != null) {
            add("respond", Integer.toString(route.respond().status()));
        } else {
            forward(route, match);
        }
    }

    private void forward(RouteConfig route, Router.Match match) {
        add("target", match.target());
        long maxBody =
                Objects.requireNonNullElse(route.maxBody(), config.clients().maxBody());
        add("max-body", size(maxBody));
        if (config.compresses(route)) {
            add("compress", "gzip, for text");
        }
        add("priority", Form.word(route.priority().name()));
        if (route.limit() != null) {
            add("limit", describe(route.limit()));
        }
        int total = route.pool().byName().values().stream()
                .mapToInt(weight -> weight)
                .sum();
        route.pool().byName().forEach((name, weight) -> {
            PoolConfig pool = Objects.requireNonNull(config.pools().get(name));
            PoolConfig.Timeouts timeouts = route.timeoutsAt(pool);
            add("pool", name + (weight == total ? "" : ", for " + weight + " in " + total + " requests"));
            add("  servers", pool.servers().toString());
            add("  limit", describe(pool.limit()));
            if (pool.buffer().isUsed()) {
                add(
                        "  buffer",
                        "request " + size(pool.buffer().request()) + ", response "
                                + size(pool.buffer().response()));
            }
            add(
                    "  timeouts",
                    "connect %s, response %s, stall %s"
                            .formatted(
                                    Quantities.DELAY.write(timeouts.connect()),
                                    Quantities.DELAY.write(timeouts.response()),
                                    Quantities.DELAY.write(timeouts.stall())));
        });
    }

    private static String size(long bytes) {
        return Quantities.size(0, bytes).write(bytes).toString();
    }

    private static String describe(RateLimitConfig limit) {
        return limit.rate() + ", burst " + limit.burst() + keyed(", by ", limit.by())
                + manner(limit.mode(), limit.scope());
    }

    private static String describe(LimitConfig limit) {
        LimitSpec spec = limit.spec();
        String text = Form.word(spec.policy().name());
        if (limit.perServer().isPresent()) {
            text += ", per-server " + limit.perServer().getAsInt();
        } else if (spec.policy() == Policy.NONE) {
            return text;
        } else {
            text += ", max-concurrent " + spec.maxConcurrent();
        }
        String queue = spec.queueSize() == 0
                ? ", no queue"
                : ", queue of " + spec.queueSize() + " for " + Quantities.DELAY.write(spec.queueTimeout());
        return text + queue + keyed(", fair-by ", limit.fairBy()) + manner(spec.mode(), spec.scope());
    }

    private static String keyed(String lead, LimitConfig.FairBy by) {
        return switch (by) {
            case LimitConfig.FairBy.None _ -> "";
            case LimitConfig.FairBy.ClientIp _ -> lead + "client-ip";
            case LimitConfig.FairBy.Header header -> lead + "header " + header.name();
        };
    }

    private static String manner(Mode mode, Scope scope) {
        return (scope == Scope.FLEET ? ", for the fleet" : "") + (mode == Mode.OBSERVE ? ", only observed" : "");
    }

    private void add(String key, String value) {
        lines.add("  %-12s %s".formatted(key, value));
    }
}
