package headgate.core.admin;

import static java.lang.System.Logger.Level.ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import headgate.core.config.Config;
import headgate.core.config.Secret;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ReloadResult;
import headgate.core.metrics.Sample;
import headgate.core.metrics.Telemetry;
import headgate.core.observe.GatewayStatus;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Answers the admin port's requests. */
final class AdminRoutes implements HttpHandler {
    private static final System.Logger LOG = System.getLogger(AdminRoutes.class.getName());
    private static final List<String> READ = List.of("GET", "HEAD");

    private final Gateway gateway;
    private final Telemetry telemetry;
    private final Guard guard;
    private final AdminThreads threads;

    AdminRoutes(Gateway gateway, Telemetry telemetry, Guard guard, AdminThreads threads) {
        this.gateway = gateway;
        this.telemetry = telemetry;
        this.guard = guard;
        this.threads = threads;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            AdminResponse answer = switch (exchange.getRequestURI().getPath()) {
                case "/healthz" -> only(READ, method, () -> AdminResponse.text(200, "ok"));
                case "/readyz" -> only(READ, method, this::readiness);
                default -> threads.work(() -> guarded(exchange));
            };
            answer.sendTo(exchange);
        }
    }

    private AdminResponse guarded(HttpExchange exchange) {
        URI uri = exchange.getRequestURI();
        boolean page = uri.getPath().equals("/");
        try {
            return switch (guard.judge(exchange.getRequestHeaders(), tokensFor(uri), page)) {
                case ALLOWED -> route(exchange.getRequestMethod(), uri);
                // The page holds no data, and it is the page that asks for the token.
                case NEEDS_TOKEN ->
                    (page
                                    ? DashboardPage.answer(401)
                                    : AdminResponse.text(
                                            401,
                                            "Send admin-token, or for /metrics also metrics-token, as Authorization: Bearer."))
                            .with("WWW-Authenticate", "Bearer realm=\"headgate\"");
                case OTHER_ORIGIN -> AdminResponse.text(403, "Pages of other origins may not use the admin port.");
                case OTHER_HOST ->
                    AdminResponse.text(
                            403, "With no admin-token set, use the admin port by its address or as localhost.");
            };
        } catch (RuntimeException e) {
            LOG.log(ERROR, "the admin port failed to answer", e);
            return AdminResponse.text(500, "The gateway failed to answer; its log says why.");
        }
    }

    /** The tokens that open this route. With none, it needs none. */
    private List<Secret> tokensFor(URI uri) {
        Config config = gateway.config();
        Secret scraper = uri.getPath().equals("/metrics") ? config.metricsToken() : null;
        return Stream.of(config.adminToken(), scraper).filter(Objects::nonNull).toList();
    }

    private AdminResponse route(String method, URI uri) {
        return switch (uri.getPath()) {
            case "/" -> only(READ, method, () -> DashboardPage.answer(200));
            case "/status" -> only(READ, method, this::status);
            case "/history" -> only(READ, method, () -> history(uri));
            case "/metrics" -> only(READ, method, this::metrics);
            case "/reload" -> only(List.of("POST"), method, this::reload);
            default ->
                AdminResponse.text(
                        404, "The admin port has /, /status, /history, /metrics, /reload, /healthz, /readyz.");
        };
    }

    private static AdminResponse only(List<String> methods, String method, Supplier<AdminResponse> answer) {
        return methods.contains(method)
                ? answer.get()
                : AdminResponse.text(405, "Use " + methods.getFirst() + ".").with("Allow", String.join(", ", methods));
    }

    private AdminResponse readiness() {
        return gateway.ready() ? AdminResponse.text(200, "ready") : AdminResponse.text(503, "not ready");
    }

    private AdminResponse status() {
        GatewayStatus status = gateway.status();
        return AdminResponse.json(200, json -> new StatusJson(json).status(status, gateway.ready(), telemetry));
    }

    private AdminResponse history(URI uri) {
        String pool = parameter(uri, "pool", "");
        String last = parameter(uri, "last", "600");
        if (!last.matches("\\d{1,9}")) {
            return AdminResponse.text(400, "`last` is a number of samples.");
        }
        Set<String> pools = gateway.config().pools().keySet();
        Function<String, List<Sample>> samples = name -> telemetry.history(name, Integer.parseInt(last));
        if (pool.isEmpty()) {
            return AdminResponse.json(200, json -> new StatusJson(json).histories(pools, samples));
        }
        if (!pools.contains(pool)) {
            return AdminResponse.text(404, "Name one of the pools in /status, as /history?pool=NAME.");
        }
        return AdminResponse.json(200, json -> new StatusJson(json).history(samples.apply(pool)));
    }

    private static String parameter(URI uri, String name, String absent) {
        String query = uri.getRawQuery();
        for (String pair : (query == null ? "" : query).split("&", -1)) {
            if (pair.startsWith(name + "=")) {
                return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
            }
        }
        return absent;
    }

    private AdminResponse metrics() {
        return AdminResponse.gzipped("text/plain; version=0.0.4; charset=utf-8", telemetry.scrape(gateway::status));
    }

    private AdminResponse reload() {
        return switch (gateway.reload()) {
            case ReloadResult.Applied applied -> AdminResponse.json(200, json -> new StatusJson(json).applied(applied));
            case ReloadResult.Rejected rejected ->
                AdminResponse.json(400, json -> new StatusJson(json).rejected(rejected));
        };
    }
}
