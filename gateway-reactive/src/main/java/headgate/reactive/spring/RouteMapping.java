package headgate.reactive.spring;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cloud.gateway.config.GlobalCorsProperties;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.handler.RoutePredicateHandlerMapping;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
import org.springframework.web.cors.reactive.CorsProcessor;
import org.springframework.web.cors.reactive.CorsUtils;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Spring Cloud Gateway's route lookup, with two changes for a gateway whose last route takes every request. */
public final class RouteMapping extends RoutePredicateHandlerMapping {
    private static final String UNANSWERED_PREFLIGHT = RouteMapping.class.getName() + ".unansweredPreflight";

    private final FilteringWebHandler filters;

    public RouteMapping(
            FilteringWebHandler filters, RouteLocator routes, GlobalCorsProperties cors, Environment environment) {
        super(filters, routes, cors, environment);
        this.filters = filters;
        CorsProcessor stock = getCorsProcessor();
        setCorsProcessor((config, exchange) -> {
            if (config != null || !CorsUtils.isPreFlightRequest(exchange.getRequest())) {
                return stock.process(config, exchange);
            }
            exchange.getAttributes().put(UNANSWERED_PREFLIGHT, true);
            return true;
        });
    }

    /** WebFlux gives no CORS preflight to a handler. This sends one that Spring has no CORS rule for on its route. */
    public WebFilter preflightForwarder() {
        return (exchange, chain) -> CorsUtils.isPreFlightRequest(exchange.getRequest())
                ? chain.filter(exchange)
                        .then(Mono.defer(() -> exchange.getAttributes().containsKey(UNANSWERED_PREFLIGHT)
                                ? filters.handle(exchange)
                                : Mono.empty()))
                : chain.filter(exchange);
    }

    /**
     * Spring matches a path as it is written, while a server may resolve it. So {@code /x/../admin} could pass by the
     * filters of the route for {@code /admin}. A path whose two readings have different routes gets 400.
     */
    @Override
    protected Mono<Route> lookupRoute(ServerWebExchange exchange) {
        PathContainer path = exchange.getRequest().getPath();
        String resolved = resolve(path);
        if (resolved.equals(path.value())) {
            return super.lookupRoute(exchange);
        }
        // Predicates keep their findings in the attributes.
        Map<String, Object> scratch = new ConcurrentHashMap<>(exchange.getAttributes());
        ServerWebExchange other =
                new ServerWebExchangeDecorator(exchange.mutate()
                        .request(request -> request.path(resolved))
                        .build()) {
                    @Override
                    public Map<String, Object> getAttributes() {
                        return scratch;
                    }
                };
        return super.lookupRoute(exchange)
                .flatMap(route -> super.lookupRoute(other)
                        .filter(route::equals)
                        .switchIfEmpty(Mono.error(
                                () -> new ResponseStatusException(HttpStatus.BAD_REQUEST, "The path is ambiguous"))));
    }

    /** Without empty segments, and with dot segments resolved. */
    private static String resolve(PathContainer path) {
        Deque<String> kept = new ArrayDeque<>();
        for (PathContainer.Element element : path.elements()) {
            if (element instanceof PathContainer.PathSegment segment) {
                switch (segment.valueToMatch()) {
                    case "", "." -> {}
                    case ".." -> kept.pollLast();
                    default -> kept.addLast(segment.value());
                }
            }
        }
        return "/" + String.join("/", kept) + (!kept.isEmpty() && path.value().endsWith("/") ? "/" : "");
    }
}
