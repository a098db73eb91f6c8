package headgate.reactive.spring;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.RouteToRequestUrlFilter;
import org.springframework.cloud.gateway.filter.headers.HttpHeadersFilter;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.support.ServerWebExchangeUtils;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.adapter.DefaultServerWebExchange;
import org.springframework.web.server.i18n.AcceptHeaderLocaleContextResolver;
import org.springframework.web.server.i18n.LocaleContextResolver;
import org.springframework.web.server.session.WebSessionManager;
import reactor.core.publisher.Mono;

/** The destination {@code headgate://pools}, which stands for Headgate's own routes, limits and servers. */
public final class Pools {
    public static final URI ADDRESS = URI.create("headgate://pools");

    /** The id of the last route, which takes whatever matches no other. */
    public static final String ROUTE_ID = "headgate";

    private Pools() {}

    public static boolean hasScheme(URI uri) {
        return ADDRESS.getScheme().equalsIgnoreCase(uri.getScheme());
    }

    /** Spring Cloud Gateway's handler, with our filters behind all others of their order, such as those with none. */
    public static FilteringWebHandler filterChain(
            List<GlobalFilter> others, List<HttpHeadersFilter> headersFilters, List<MediaType> streamingTypes) {
        List<GlobalFilter> filters = new ArrayList<>(others);
        filters.add(new ResponseFilter(streamingTypes));
        if (!others.isEmpty()) {
            filters.add(new RouteUrlNote());
        }
        filters.add(new ProxyFilter(headersFilters));
        return new FilteringWebHandler(filters, true);
    }

    /** The handler of an application with no other route or filter. It needs no route lookup and no dispatcher. */
    public static HttpHandler onlyRoute() {
        FilteringWebHandler chain = filterChain(List.of(), List.of(), List.of());
        Route route =
                Route.async().id(ROUTE_ID).uri(ADDRESS).predicate(_ -> true).build();
        WebSessionManager sessions = _ -> Mono.empty();
        ServerCodecConfigurer codecs = ServerCodecConfigurer.create();
        codecs.registerDefaults(false);
        LocaleContextResolver locales = new AcceptHeaderLocaleContextResolver();
        return (request, response) -> {
            ServerWebExchange exchange = new DefaultServerWebExchange(request, response, sessions, codecs, locales);
            exchange.getAttributes().put(ServerWebExchangeUtils.GATEWAY_ROUTE_ATTR, route);
            return chain.handle(exchange);
        };
    }

    /**
     * Spring may encode a target a second time as it makes this URL, so it counts only once a filter has replaced it.
     */
    private static final class RouteUrlNote implements GlobalFilter, Ordered {
        @Override
        public int getOrder() {
            return RouteToRequestUrlFilter.ROUTE_TO_URL_FILTER_ORDER;
        }

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            URI url = exchange.getAttribute(ServerWebExchangeUtils.GATEWAY_REQUEST_URL_ATTR);
            if (url != null) {
                exchange.getAttributes().put(ProxyFilter.ROUTE_URL, url);
            }
            return chain.filter(exchange);
        }
    }
}
