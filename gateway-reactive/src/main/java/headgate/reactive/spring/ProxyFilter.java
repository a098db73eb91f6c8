package headgate.reactive.spring;

import headgate.reactive.client.ClientExchange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** The last filter, in place of the stock routing filter. It completes once the response has its status and headers. */
final class ProxyFilter implements GlobalFilter, Ordered {
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        SpringExchange original = SpringExchange.behind(exchange);
        return Mono.create(done -> original.getResponse().client().loop().run(() -> {
            try {
                proxy(original.getRequest(), exchange.getRequest(), original.getResponse(), done);
            } catch (RuntimeException e) {
                done.error(e);
            }
        }));
    }

    private static void proxy(
            SpringRequest original, ServerHttpRequest request, SpringResponse response, MonoSink<Void> done) {
        ClientExchange client = response.client();
        if (request.equals(original) && original.hasItsBody()) {
            response.proxy(client, client.body(), done);
            return;
        }
        Flux<DataBuffer> body = request.getBody();
        boolean sameBody = body instanceof InboxFlux flux
                && flux.isUntouched(client.body())
                && Objects.equals(declaredLength(request), declaredLength(original));
        response.proxy(
                new FilteredHead(client, original, request),
                sameBody
                        ? client.body()
                        : response.takeIn(body, request.getHeaders().getContentLength()),
                done);
    }

    private static @Nullable String declaredLength(ServerHttpRequest request) {
        return request.getHeaders().getFirst(HttpHeaders.CONTENT_LENGTH);
    }
}
