package headgate.reactive.boot;

import headgate.reactive.spring.Pools;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.support.RouteMetadataUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.web.reactive.handler.AbstractUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;

/** Finds the routes and beans that Spring would accept, and that cannot work on Headgate's server. */
final class StartChecks {
    private static final Set<String> STOCK_SCHEMES = Set.of("http", "https", "forward", "no");

    private StartChecks() {}

    static void run(ApplicationContext context, RouteLocator routes) {
        List<String> errors = new ArrayList<>();
        // A filter that Spring Cloud Gateway does not bring may serve a scheme of its own.
        boolean moreSchemes = context.getBeansOfType(GlobalFilter.class).values().stream()
                .anyMatch(filter -> !filter.getClass().getPackageName().startsWith("org.springframework.cloud.gateway")
                        || filter.getClass().getSimpleName().matches("(Function|Stream)RoutingFilter"));
        boolean balances = context.containsBean("gatewayLoadBalancerClientFilter");
        for (Route route : routes.getRoutes().toIterable()) {
            String fault = faultOf(route, moreSchemes, balances);
            if (fault != null) {
                errors.add("route " + route.getId() + ": " + fault);
            }
        }
        for (String name : context.getBeanNamesForType(NettyServerCustomizer.class)) {
            errors.add(
                    "bean " + name + ": the server is Headgate's, not Reactor Netty's; set it up in Headgate's file");
        }
        context.getBeansOfType(AbstractUrlHandlerMapping.class).forEach((name, mapping) -> {
            if (mapping.getHandlerMap().values().stream().anyMatch(WebSocketHandler.class::isInstance)) {
                errors.add("bean " + name + ": a WebSocketHandler needs Reactor Netty's server; run it behind a pool");
            }
        });
        if (!errors.isEmpty()) {
            throw new StartFailure(errors);
        }
    }

    private static @Nullable String faultOf(Route route, boolean moreSchemes, boolean balances) {
        URI uri = route.getUri();
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        String usePools = "; list the servers in a pool, and write uri: " + Pools.ADDRESS;
        if (Pools.hasScheme(uri)) {
            if (!Pools.ADDRESS.equals(uri)) {
                return "the only headgate address is " + Pools.ADDRESS + "; Headgate's own routes choose the pool";
            }
            boolean timed = route.getMetadata().containsKey(RouteMetadataUtils.RESPONSE_TIMEOUT_ATTR)
                    || route.getMetadata().containsKey(RouteMetadataUtils.CONNECT_TIMEOUT_ATTR);
            return timed ? "timeouts in metadata do not reach the pools; set `timeouts` in Headgate's file" : null;
        }
        return switch (scheme) {
            case "ws", "wss" -> "a " + scheme + ":// route needs Reactor Netty's server" + usePools;
            case "lb" -> balances ? null : "an lb:// route needs Spring Cloud LoadBalancer" + usePools;
            default -> moreSchemes || STOCK_SCHEMES.contains(scheme) ? null : "no filter serves " + uri + usePools;
        };
    }
}
