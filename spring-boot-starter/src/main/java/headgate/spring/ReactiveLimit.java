package headgate.spring;

import headgate.limits.CallTimer;
import headgate.limits.Priority;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs the rest of a filter chain under a limit, for WebFlux and Spring Cloud Gateway alike. It never blocks. */
final class ReactiveLimit {
    private ReactiveLimit() {}

    static Mono<Void> apply(
            NamedLimit limit,
            Priority priority,
            ServerWebExchange exchange,
            Function<ServerWebExchange, Mono<Void>> rest) {
        // A request that meets one limit by its path and again by its route must not wait for its own permit.
        if (exchange.getAttributes().put(ReactiveLimit.class.getName() + "." + limit.name, limit) != null) {
            return rest.apply(exchange);
        }
        return Mono.defer(() -> {
            LimitedRequest limited = limit.admit(new Request(exchange.getRequest()), priority);
            Ticket ticket = limited.ticket();
            return (ticket == null ? Mono.<Void>empty() : decided(ticket))
                    .then(Mono.defer(() -> {
                        Refusal refusal = limited.decide();
                        return refusal == null
                                ? watch(limited, exchange, rest)
                                : refuse(refusal, exchange.getResponse());
                    }))
                    .doOnTerminate(() -> limited.end(false))
                    .doOnCancel(() -> limited.end(true));
        });
    }

    private static Mono<Void> decided(Ticket ticket) {
        // The decision comes on the thread of another request, which must not run this one.
        Mono<Void> told =
                Mono.<Void>create(sink -> ticket.onDecision(sink::success)).publishOn(Schedulers.parallel());
        Mono<Void> due = Mono.fromSupplier(ticket::nanosLeft)
                .flatMap(left -> Mono.delay(Duration.ofNanos(left)).thenReturn(left))
                .repeat()
                .takeUntil(left -> left == 0)
                .then(Mono.fromRunnable(ticket::expire));
        return Mono.firstWithSignal(told, due);
    }

    private static Mono<Void> watch(
            LimitedRequest limited, ServerWebExchange exchange, Function<ServerWebExchange, Mono<Void>> rest) {
        ServerHttpResponse response = exchange.getResponse();
        Runnable answered = () -> {
            HttpStatusCode status = response.getStatusCode();
            limited.answered(
                    status == null ? 200 : status.value(), response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE));
        };
        response.beforeCommit(() -> Mono.fromRunnable(answered));
        CallTimer timer = limited.timer();
        return rest.apply(timer == null ? exchange : TimedExchange.of(exchange, timer))
                // A response with no body is committed only after the chain, and so is the answer to an error.
                .doOnSuccess(nothing -> answered.run())
                .doOnError(failure -> limited.failed(
                        failure instanceof ErrorResponse error
                                ? error.getStatusCode().value()
                                : 500));
    }

    private static Mono<Void> refuse(Refusal refusal, ServerHttpResponse response) {
        response.setStatusCode(RefusalResponse.STATUS);
        byte[] body = RefusalResponse.prepare(refusal, response.getHeaders()::set);
        return response.writeWith(
                Mono.fromSupplier(() -> response.bufferFactory().wrap(body)));
    }

    private record Request(ServerHttpRequest request) implements NamedLimit.Request {
        @Override
        public String method() {
            return request.getMethod().name();
        }

        @Override
        public PathContainer path() {
            return request.getPath().pathWithinApplication();
        }

        @Override
        public @Nullable String header(String name) {
            return request.getHeaders().getFirst(name);
        }

        @Override
        public @Nullable String clientAddress() {
            InetSocketAddress address = request.getRemoteAddress();
            return address == null ? null : address.getHostString();
        }
    }
}
