package headgate.spring;

import headgate.limits.Priority;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.filter.FilterDefinition;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.filter.factory.AbstractGatewayFilterFactory;
import org.springframework.cloud.gateway.support.NameUtils;

/** Spring Cloud Gateway's route filter {@code Headgate=LIMIT} or {@code Headgate=LIMIT,PRIORITY}. */
public final class HeadgateGatewayFilterFactory
        extends AbstractGatewayFilterFactory<HeadgateGatewayFilterFactory.Config> {
    /** Outside the filter that relays the body. Inside it, the permit would return at the response's head. */
    private static final int ORDER = NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER - 1;

    private final HeadgateLimits limits;
    private final boolean enabled;

    HeadgateGatewayFilterFactory(HeadgateLimits limits, boolean enabled) {
        super(Config.class);
        this.limits = limits;
        this.enabled = enabled;
    }

    /** Spring only logs a route that it cannot build, and goes on without its routes. This stops the start instead. */
    void checkNames(GatewayProperties gateway) {
        Stream.concat(
                        gateway.getDefaultFilters().stream(),
                        gateway.getRoutes().stream().flatMap(route -> route.getFilters().stream()))
                .filter(filter -> name().equals(filter.getName()))
                .map(FilterDefinition::getArgs)
                .map(arguments ->
                        arguments.getOrDefault("limit", arguments.getOrDefault(NameUtils.generateName(0), "")))
                .filter(name -> !name.startsWith("#{"))
                .forEach(limits::named);
    }

    @Override
    public List<String> shortcutFieldOrder() {
        return List.of("limit", "priority");
    }

    @Override
    public GatewayFilter apply(Config config) {
        NamedLimit limit = limits.named(config.getLimit());
        Priority priority = config.getPriority();
        GatewayFilter filter = (exchange, chain) ->
                enabled ? ReactiveLimit.apply(limit, priority, exchange, chain::filter) : chain.filter(exchange);
        return new OrderedGatewayFilter(filter, ORDER);
    }

    /** The filter's arguments: the name of a limit, and the priority at which the route's requests wait. */
    public static final class Config {
        private String limit = "";
        private Priority priority = Priority.NORMAL;

        public String getLimit() {
            return limit;
        }

        public void setLimit(String limit) {
            this.limit = limit;
        }

        public Priority getPriority() {
            return priority;
        }

        public void setPriority(Priority priority) {
            this.priority = priority;
        }
    }
}
