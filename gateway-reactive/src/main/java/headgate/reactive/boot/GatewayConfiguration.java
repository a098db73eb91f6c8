package headgate.reactive.boot;

import headgate.reactive.spring.Pools;
import headgate.reactive.spring.RouteMapping;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.config.GlobalCorsProperties;
import org.springframework.cloud.gateway.event.RefreshRoutesEvent;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.filter.headers.TrailerHeadersFilter;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.route.RouteDefinition;
import org.springframework.cloud.gateway.route.RouteDefinitionLocator;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.accept.ApiVersionStrategy;
import org.springframework.web.reactive.socket.server.RequestUpgradeStrategy;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What Headgate adds to an auto-configured Spring Cloud Gateway. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class GatewayConfiguration {
    /** A definition, and not a finished route, so that {@code default-filters} apply to it. */
    @Bean
    RouteDefinitionLocator headgateLastRoute() {
        RouteDefinition last = new RouteDefinition();
        last.setId(Pools.ROUTE_ID);
        last.setUri(Pools.ADDRESS);
        last.setOrder(Ordered.LOWEST_PRECEDENCE);
        return () -> Flux.just(last);
    }

    /** The stock header filters are left to stock routes, since the core has its own rules for the same fields. */
    @Bean
    FilteringWebHandler filteringWebHandler(
            List<GlobalFilter> filters, List<HttpHeadersFilter> headersFilters, GatewayProperties properties) {
        String stock = HttpHeadersFilter.class.getPackageName();
        List<HttpHeadersFilter> users = headersFilters.stream()
                .filter(filter -> !(filter instanceof NoTrailers))
                .filter(filter -> !filter.getClass().getPackageName().startsWith(stock))
                .toList();
        return Pools.filterChain(filters, users, properties.getStreamingMediaTypes());
    }

    @Bean
    RouteMapping routePredicateHandlerMapping(
            FilteringWebHandler filters,
            RouteLocator routes,
            GlobalCorsProperties cors,
            Environment environment,
            ObjectProvider<ApiVersionStrategy> versions) {
        RouteMapping mapping = new RouteMapping(filters, routes, cors, environment);
        versions.ifAvailable(mapping::setApiVersionStrategy);
        return mapping;
    }

    @Bean
    WebFilter headgatePreflightForwarder(RouteMapping mapping) {
        return mapping.preflightForwarder();
    }

    /** The stock strategy needs Reactor Netty's server. A WebSocket to the pools is tunnelled, and never comes here. */
    @Bean
    @Primary
    RequestUpgradeStrategy headgateUpgradeStrategy() {
        return (_, _, _, _) -> Mono.error(new ResponseStatusException(
                HttpStatus.NOT_IMPLEMENTED, "A WebSocket needs a route with uri: " + Pools.ADDRESS));
    }

    @Bean
    NoTrailers headgateNoTrailers() {
        return new NoTrailers();
    }

    /** A stock route can pass trailers only to Reactor Netty's server, and would fail after each such response. */
    static final class NoTrailers implements HttpHeadersFilter, TrailerHeadersFilter {
        @Override
        public HttpHeaders filter(HttpHeaders headers, ServerWebExchange exchange) {
            return headers;
        }

        @Override
        public HttpHeaders trailers(@Nullable HttpHeaders trailers, ServerWebExchange exchange) {
            return HttpHeaders.EMPTY;
        }
    }

    /** Runs before the port opens. Left alone, Spring would build the routes, and fail, at the first request. */
    @Bean
    SmartInitializingSingleton headgateStartChecks(ApplicationContext context, RouteLocator routes) {
        return () -> {
            StartChecks.run(context, routes);
            context.publishEvent(new RefreshRoutesEvent(this));
        };
    }
}
