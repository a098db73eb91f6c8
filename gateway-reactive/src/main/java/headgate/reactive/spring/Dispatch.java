package headgate.reactive.spring;

import headgate.core.call.Failure;
import headgate.core.gateway.Gateway;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ExchangeHandler;
import headgate.reactive.io.Faults;
import headgate.reactive.io.TransferException;
import headgate.reactive.server.ServerConnections;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.web.ErrorResponse;
import reactor.core.CoreSubscriber;

/** Sends one request through Spring's handler, and settles the call and the client when the chain ends. */
final class Dispatch implements ExchangeHandler, CoreSubscriber<Void> {
    private final ClientExchange client;
    private final HttpHandler handler;
    private final SpringResponse response;
    private volatile @Nullable Subscription subscription;
    private boolean completing;
    private boolean over;

    Dispatch(ClientExchange client, HttpHandler handler, Gateway gateway, ServerConnections servers) {
        this.handler = handler;
        this.client = client;
        this.response = new SpringResponse(client, gateway, servers);
    }

    @Override
    public void start() {
        handler.handle(new SpringRequest(client), response).subscribe(this);
    }

    @Override
    public void onSubscribe(Subscription started) {
        subscription = started;
        started.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Void nothing) {}

    @Override
    public void onError(Throwable error) {
        client.loop().run(() -> chainEnded(error));
    }

    @Override
    public void onComplete() {
        client.loop().run(() -> chainEnded(null));
    }

    private void chainEnded(@Nullable Throwable error) {
        if (over) {
            return;
        }
        Failure failure = error instanceof TransferException transfer ? transfer.failure : null;
        if (error != null && failure == null && !(error instanceof ErrorResponse)) {
            Faults.report("A gateway filter failed", error);
        }
        if (response.hasStarted() || completing || failure == Failure.CLIENT_GONE) {
            end(failure);
            return;
        }
        // A filter has set a status and no body, or has failed.
        completing = true;
        if (error != null) {
            response.startOver(statusFor(error));
        }
        response.setComplete().subscribe(this);
    }

    private static HttpStatusCode statusFor(Throwable error) {
        return switch (error) {
            case ErrorResponse stated -> stated.getStatusCode();
            case TransferException transfer ->
                switch (transfer.failure) {
                    case BAD_REQUEST -> HttpStatus.BAD_REQUEST;
                    case CLIENT_TIMEOUT -> HttpStatus.REQUEST_TIMEOUT;
                    case SERVER_TIMEOUT -> HttpStatus.GATEWAY_TIMEOUT;
                    default -> HttpStatus.BAD_GATEWAY;
                };
            default -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    }

    @Override
    public void clientLeft() {
        // A client that has its whole response may go while filters finish.
        if (!over && !response.isSent()) {
            over = true;
            response.close(null);
            Subscription chain = subscription;
            if (chain != null) {
                chain.cancel();
            }
        }
    }

    private void end(@Nullable Failure failure) {
        over = true;
        response.close(failure);
        if (response.isSent()) {
            client.finish();
        } else {
            client.abort();
        }
    }
}
