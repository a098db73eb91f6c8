package headgate.reactive.spring;

import headgate.core.call.Arrival;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.http.ClientRequest;
import headgate.core.http.RequestHead;
import headgate.reactive.call.CallDriver;
import headgate.reactive.call.Download;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.client.ExchangeHandler;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Inbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Sends one request through Spring's handler, makes the calls and sends the response that the filters ask for, and
 * settles both when they have ended. Its state belongs to the client's event loop.
 */
final class Dispatch implements ExchangeHandler, CoreSubscriber<Void> {
    private final Dispatcher dispatcher;
    private final ClientExchange client;
    private final Arrival arrival;
    private final SpringRequest request;
    private final SpringResponse response;
    private final List<FilterBody> filterBodies = new ArrayList<>();
    private volatile @Nullable Subscription subscription;
    private @Nullable CallDriver driver;
    private @Nullable ClientResponse answer;
    private @Nullable Download download;
    private boolean sent;
    private boolean over;

    Dispatch(Dispatcher dispatcher, ClientExchange client) {
        this.dispatcher = dispatcher;
        this.client = client;
        this.arrival = dispatcher.gateway.traffic().arrival();
        this.request = new SpringRequest(client);
        this.response = new SpringResponse(this);
    }

    /** Finds the original behind an exchange that filters may have wrapped. */
    static Dispatch behind(ServerWebExchange exchange) {
        return ServerHttpResponseDecorator.getNativeResponse(exchange.getResponse());
    }

    ClientExchange client() {
        return client;
    }

    SpringRequest request() {
        return request;
    }

    SpringResponse response() {
        return response;
    }

    boolean isFiltered() {
        return dispatcher.filtered;
    }

    /** What the latest call has for the client, if it has anything yet. */
    @Nullable
    ClientResponse answer() {
        return answer;
    }

    @Override
    public void start() {
        dispatcher.open.incrementAndGet();
        // No filter, controller or stock route gets a request that the core would refuse for its form.
        Mono<Void> work = isFiltered() && arrival.isRefused(client.connection(), new ClientRequest(client))
                ? call(client, client::body).then(sendAnswer())
                : dispatcher.handler.handle(request, response);
        work.subscribe(this);
    }

    /** Makes a call, and completes once there is an {@link #answer}. A call that a filter made before is given up. */
    Mono<Void> call(RequestHead head, Supplier<Inbox> body) {
        return onLoop(sink -> {
            dropCall();
            Inbox requestBody = body.get();
            ProxyCall call = dispatcher.gateway.open(client.connection(), head, arrival);
            Call listener = new Call(sink);
            CallDriver started = new CallDriver(call, dispatcher.servers, client, head.method(), requestBody, listener);
            driver = started;
            // Reactor also cancels after completion. That cancel is ignored.
            sink.onCancel(() -> client.loop().run(() -> {
                if (!listener.hasAnswer) {
                    started.clientLeft();
                }
            }));
            started.start();
        });
    }

    private final class Call implements CallDriver.Listener {
        private final MonoSink<Void> sink;
        private boolean hasAnswer;

        Call(MonoSink<Void> sink) {
            this.sink = sink;
        }

        @Override
        public void answered(ClientResponse given) {
            hasAnswer = true;
            answer = given;
            sink.success();
        }

        /** With an answer that is not yet being sent, whoever reads its body meets the failure. */
        @Override
        public void aborted(Failure failure) {
            if (!hasAnswer || download != null) {
                end(failure);
            }
        }
    }

    /** Gives up the latest call and its answer. */
    void dropCall() {
        if (driver != null) {
            driver.clientLeft();
            driver = null;
        }
        if (answer != null) {
            answer.body().discard();
            answer = null;
        }
    }

    /** Takes a filter's body in, for as long as the exchange lasts. It ends with the trailers of {@code replaced}. */
    Inbox takeIn(Publisher<? extends DataBuffer> body, long length, @Nullable Inbox replaced) {
        FilterBody taken = new FilterBody(client.loop(), length, replaced);
        filterBodies.add(taken);
        body.subscribe(taken);
        return taken.inbox();
    }

    /** Sends the call's answer as it is. */
    Mono<Void> sendAnswer() {
        return send(() -> Objects.requireNonNull(answer));
    }

    /** Completes once the client's socket has taken the response. If it never does, the filters are cancelled. */
    Mono<Void> send(Supplier<ClientResponse> maker) {
        return onLoop(sink -> {
            ClientResponse made = maker.get();
            download = new Download(client, made, driver == null ? null : driver.downloadWatch(), failure -> {
                Runnable succeed = () -> {
                    sent = true;
                    sink.success();
                };
                if (failure != null) {
                    end(failure);
                } else if (made.isTunnel() && driver != null) {
                    client.endOutput();
                    driver.whenTunnelEnds(succeed);
                } else {
                    succeed.run();
                }
            });
            client.sendHead(made);
            download.start();
        });
    }

    private Mono<Void> onLoop(Consumer<MonoSink<Void>> work) {
        return Mono.create(sink -> client.loop().run(() -> {
            try {
                if (!over) {
                    work.accept(sink);
                }
            } catch (RuntimeException e) {
                sink.error(e);
            }
        }));
    }

    @Override
    public void onSubscribe(Subscription started) {
        subscription = started;
        started.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Void nothing) {}

    /** Spring answers an error itself while it can, so this one came too late. */
    @Override
    public void onError(Throwable error) {
        if (!(error instanceof TransferException)) {
            Faults.report("A gateway filter failed", error);
        }
        client.loop().run(() -> end(null));
    }

    @Override
    public void onComplete() {
        client.loop().run(() -> {
            if (download == null) {
                send(response::withNoBody).subscribe(this);
            } else {
                subscription = null;
                end(null);
            }
        });
    }

    /** With no call to judge it, the client has left, as on Spring's own server. */
    @Override
    public boolean clientEndedInput() {
        return driver == null || driver.clientEndedInput();
    }

    @Override
    public void clientLeft() {
        // A client that has its whole response may go while filters finish.
        if (!sent) {
            end(Failure.CLIENT_GONE);
        }
    }

    private void end(@Nullable Failure failure) {
        if (over) {
            return;
        }
        over = true;
        if (download != null) {
            download.stop();
        }
        if (driver != null && sent) {
            driver.responseSent();
        } else if (driver != null && failure == Failure.CLIENT_TIMEOUT) {
            driver.fail(failure);
        }
        dropCall();
        filterBodies.forEach(FilterBody::close);
        Subscription filters = subscription;
        if (filters != null) {
            filters.cancel();
        }
        if (sent) {
            client.finish();
        } else {
            client.abort();
        }
        dispatcher.open.decrementAndGet();
    }
}
