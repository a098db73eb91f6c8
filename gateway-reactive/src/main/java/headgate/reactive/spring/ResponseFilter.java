package headgate.reactive.spring;

import headgate.reactive.client.ClientResponse;
import java.util.List;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Writes the answer of {@link ProxyFilter}'s call, in the stock writer's order: a later filter can change the head on
 * the way back, and an earlier one can decorate the response to change the body.
 */
final class ResponseFilter implements GlobalFilter, Ordered {
    private final List<MediaType> streamingTypes;

    ResponseFilter(List<MediaType> streamingTypes) {
        this.streamingTypes = streamingTypes;
    }

    @Override
    public int getOrder() {
        return NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Dispatch dispatch = Dispatch.behind(exchange);
        if (!dispatch.isFiltered()) {
            return chain.filter(exchange).then(dispatch.sendAnswer());
        }
        return chain.filter(exchange)
                .then(Mono.defer(() -> write(dispatch, exchange)))
                .doOnError(_ -> {
                    ProxyFilter.removeAnswerHeaders(exchange);
                    dispatch.client().loop().run(dispatch::dropCall);
                });
    }

    private Mono<Void> write(Dispatch dispatch, ServerWebExchange exchange) {
        ClientResponse answer = dispatch.answer();
        ServerHttpResponse response = exchange.getResponse();
        if (answer == null || response.isCommitted()) {
            return Mono.empty();
        }
        // A tunnel's bytes are no body, so no decorator gets them.
        if (answer.isTunnel() || response.equals(dispatch.response())) {
            return dispatch.response().relay(answer);
        }
        Flux<DataBuffer> body = new InboxFlux(dispatch.client(), answer.body());
        return isStreaming(response.getHeaders())
                ? response.writeAndFlushWith(body.map(Flux::just))
                : response.writeWith(body);
    }

    private boolean isStreaming(HttpHeaders headers) {
        try {
            MediaType type = headers.getContentType();
            return streamingTypes.stream().anyMatch(streaming -> streaming.isCompatibleWith(type));
        } catch (InvalidMediaTypeException _) {
            return false;
        }
    }
}
