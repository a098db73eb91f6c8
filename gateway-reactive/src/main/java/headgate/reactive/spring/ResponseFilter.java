package headgate.reactive.spring;

import headgate.reactive.client.ClientResponse;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Writes the response, in the stock writer's place and order: a later filter can change the head on the way back, and
 * an earlier one can decorate the response to change the body.
 */
final class ResponseFilter implements GlobalFilter, Ordered {
    @Override
    public int getOrder() {
        return NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return chain.filter(exchange).then(Mono.defer(() -> write(exchange)));
    }

    private static Mono<Void> write(ServerWebExchange exchange) {
        SpringResponse original = SpringExchange.behind(exchange).getResponse();
        ClientResponse answer = original.answer();
        if (answer == null || original.isCommitted()) {
            return Mono.empty();
        }
        // A tunnel's bytes are no body, so no decorator gets them.
        ServerHttpResponse response = answer.isTunnel() ? original : exchange.getResponse();
        return response.writeWith(new InboxFlux(original.client(), answer.body()));
    }
}
