package headgate.reactive.spring;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.adapter.DefaultServerWebExchange;
import org.springframework.web.server.i18n.AcceptHeaderLocaleContextResolver;
import org.springframework.web.server.session.DefaultWebSessionManager;
import reactor.core.publisher.Mono;

/** Gives every request to Spring Cloud Gateway's filter chain, under one route: the core does the real routing. */
final class GatewayHandler implements HttpHandler {
    private final ApplicationContext context;
    private final FilteringWebHandler filters;
    private final Route route = Route.async()
            .id("headgate")
            .uri("headgate://pools")
            .predicate(_ -> true)
            .build();

    /** Null when there is no filter to ask for them, since they take long to load. */
    private final @Nullable Extras extras;

    private record Extras(
            DefaultWebSessionManager sessions,
            ServerCodecConfigurer codecs,
            AcceptHeaderLocaleContextResolver locales) {}

    GatewayHandler(ApplicationContext context, FilteringWebHandler filters, boolean hasUserFilters) {
        this.context = context;
        this.filters = filters;
        this.extras = hasUserFilters
                ? new Extras(
                        new DefaultWebSessionManager(),
                        ServerCodecConfigurer.create(),
                        new AcceptHeaderLocaleContextResolver())
                : null;
    }

    @Override
    public Mono<Void> handle(ServerHttpRequest request, ServerHttpResponse response) {
        SpringExchange exchange = new SpringExchange(this, (SpringRequest) request, (SpringResponse) response);
        Mono<Void> chain = filters.handle(exchange);
        return extras == null
                ? chain
                : chain.doFinally(_ -> exchange.cleanupMultipart().subscribe());
    }

    Route route() {
        return route;
    }

    ApplicationContext context() {
        return context;
    }

    ServerWebExchange newFullExchange(ServerHttpRequest request, ServerHttpResponse response) {
        Extras parts = Objects.requireNonNull(extras);
        ServerWebExchange exchange =
                new DefaultServerWebExchange(request, response, parts.sessions, parts.codecs, parts.locales);
        exchange.getAttributes().put(ServerWebExchangeUtils.GATEWAY_ROUTE_ATTR, route);
        return exchange;
    }
}
