package headgate.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Locale;
import org.reactivestreams.Publisher;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.NettyWriteResponseFilter;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Filters as a Spring user writes them. The request's path picks what they do. */
@Configuration(proxyBeanMethods = false)
class ExampleFilters {
    @Bean
    GlobalFilter byPath() {
        return (exchange, chain) -> switch (exchange.getRequest().getPath().value()) {
            case "/tagged" ->
                chain.filter(exchange.mutate()
                        .request(request -> request.header("X-Tag", "filtered"))
                        .build());
            case "/old" ->
                chain.filter(exchange.mutate()
                        .request(request -> request.path("/new"))
                        .build());
            case "/stamped" ->
                chain.filter(exchange)
                        .then(Mono.fromRunnable(
                                () -> exchange.getResponse().getHeaders().add("X-Stamp", "after")));
            case "/denied" -> {
                exchange.getResponse().setStatusCode(HttpStatus.UNAUTHORIZED);
                yield exchange.getResponse().setComplete();
            }
            case "/gone" -> Mono.error(new ResponseStatusException(HttpStatus.GONE));
            case "/broken" -> throw new IllegalStateException("a bug in a filter, on purpose");
            case "/broken-late" ->
                chain.filter(exchange).then(Mono.error(new ResponseStatusException(HttpStatus.GONE)));
            case "/elsewhere" -> Mono.delay(Duration.ofMillis(1)).then(chain.filter(exchange));
            case "/inspected" -> inspect(exchange, chain);
            case "/twice" -> chain.filter(exchange).then(chain.filter(exchange));
            default -> chain.filter(exchange);
        };
    }

    /** Reads the whole body, and passes a copy on. */
    private static Mono<Void> inspect(ServerWebExchange exchange, GatewayFilterChain chain) {
        return DataBufferUtils.join(exchange.getRequest().getBody()).flatMap(body -> {
            var request = new ServerHttpRequestDecorator(exchange.getRequest()) {
                @Override
                public Flux<DataBuffer> getBody() {
                    return Flux.just(body);
                }
            };
            return chain.filter(exchange.mutate().request(request).build());
        });
    }

    @Bean
    GlobalFilter shouting() {
        return new Shouting();
    }

    private static final class Shouting implements GlobalFilter, Ordered {
        @Override
        public int getOrder() {
            return NettyWriteResponseFilter.WRITE_RESPONSE_FILTER_ORDER - 1;
        }

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            if (!exchange.getRequest().getPath().value().equals("/loud")) {
                return chain.filter(exchange);
            }
            var response = new ServerHttpResponseDecorator(exchange.getResponse()) {
                @Override
                public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
                    getHeaders().remove(HttpHeaders.CONTENT_LENGTH);
                    return super.writeWith(DataBufferUtils.join(body)
                            .map(whole -> whole.toString(UTF_8).toUpperCase(Locale.ROOT) + "!")
                            .map(text -> bufferFactory().wrap(text.getBytes(UTF_8))));
                }
            };
            return chain.filter(exchange.mutate().response(response).build());
        }
    }
}
