package headgate.spring;

import headgate.limits.Priority;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Limits requests under WebFlux. */
final class WebLimitFilter implements WebFilter, Ordered {
    private final PathTable<NamedLimit> limits;
    private final int order;

    WebLimitFilter(PathTable<NamedLimit> limits, int order) {
        this.limits = limits;
        this.order = order;
    }

    @Override
    public int getOrder() {
        return order;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        NamedLimit limit = limits.find(exchange.getRequest().getPath().pathWithinApplication());
        return limit == null
                ? chain.filter(exchange)
                : ReactiveLimit.apply(limit, Priority.NORMAL, exchange, chain::filter);
    }
}
