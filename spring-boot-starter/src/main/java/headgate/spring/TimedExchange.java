package headgate.spring;

import headgate.limits.CallTimer;
import java.util.concurrent.atomic.AtomicLong;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** Tells a timer of an exchange's pieces, and of the time that is the client's and not the application's. */
final class TimedExchange {
    private TimedExchange() {}

    static ServerWebExchange of(ServerWebExchange exchange, CallTimer timer) {
        var request = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return super.getBody()
                        .doOnSubscribe(reader -> timer.sending())
                        .doOnNext(piece -> timer.sending())
                        .doOnComplete(timer::sent);
            }
        };
        var response = new ServerHttpResponseDecorator(exchange.getResponse()) {
            @Override
            public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
                // Spring sends a Mono with a Content-Length, so it must stay one. All that follows it is the client's.
                return super.writeWith(
                        body instanceof Mono<? extends DataBuffer> whole
                                ? whole.doOnNext(bytes -> {
                                    timer.received();
                                    timer.pause(true);
                                })
                                : pieces(body, timer));
            }

            @Override
            public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
                return super.writeAndFlushWith(pieces(body, timer));
            }
        };
        return exchange.mutate().request(request).response(response).build();
    }

    /** While the server asks for no piece, it is the client that holds the response up. */
    private static <T> Flux<T> pieces(Publisher<T> body, CallTimer timer) {
        AtomicLong wanted = new AtomicLong();
        return Flux.from(body)
                .doOnRequest(more -> {
                    wanted.accumulateAndGet(more, Operators::addCap);
                    timer.pause(false);
                })
                .doOnNext(piece -> {
                    timer.received();
                    timer.pause(wanted.decrementAndGet() == 0);
                })
                .doOnComplete(() -> timer.pause(true));
    }
}
