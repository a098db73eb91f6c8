package headgate.loom.undertow;

import headgate.core.call.Arrival;
import headgate.core.call.Deadlines;
import headgate.core.config.ConfigException;
import headgate.core.gateway.Gateway;
import headgate.core.http.ClientRequest;
import headgate.loom.call.Calls;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.Loop;
import io.undertow.server.Connectors;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.AttachmentKey;
import io.undertow.util.Headers;
import io.undertow.util.SameThreadExecutor;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the file's handlers on a request's virtual thread, and starts a call for a request that comes through them. */
public final class HandlerChain {
    private static final System.Logger LOG = System.getLogger(HandlerChain.class.getName());
    private static final AttachmentKey<Runnable> START_CALL = AttachmentKey.create(Runnable.class);

    private final Gateway gateway;
    private final Calls calls;
    private final HttpHandler handlers;
    private final AtomicInteger open = new AtomicInteger();

    public HandlerChain(Path file, Gateway gateway, Calls calls) throws ConfigException {
        this.gateway = gateway;
        this.calls = calls;
        // The dispatch tells Undertow not to end the exchange as the handlers return.
        this.handlers = HandlerFile.read(
                file, exchange -> exchange.dispatch(SameThreadExecutor.INSTANCE, exchange.getAttachment(START_CALL)));
    }

    /** Requests that have entered the handlers and not ended. */
    public int openRequests() {
        return open.get();
    }

    public void start(ClientExchange exchange) {
        Arrival arrival = gateway.traffic().arrival();
        if (arrival.isRefused(exchange.client.connection(), exchange.head())) {
            // The core refuses it, and no handler has to make sense of it.
            calls.start(exchange, arrival);
            return;
        }
        HttpServerExchange undertow = exchange.undertow;
        open.incrementAndGet();
        undertow.addExchangeCompleteListener((_, next) -> {
            open.decrementAndGet();
            next.proceed();
        });
        exchange.enterHandlers(Deadlines.withoutCall(gateway.config().clients(), gateway.traffic()));
        exchange.client.link().loop.wake(() -> Loop.spawn(() -> run(exchange, arrival)));
    }

    private void run(ClientExchange exchange, Arrival arrival) {
        ClientRequest request = new ClientRequest(exchange.head());
        HttpHandler root = undertow -> {
            HandledRequest handled = new HandledRequest(exchange, request);
            // Undertow reads a body that nobody wants to its end, however long, unless the connection is to close.
            boolean persistent = request.isPersistent() && !gateway.traffic().isDraining();
            undertow.setPersistent(persistent && undertow.isRequestComplete());
            undertow.addResponseCommitListener(_ -> {
                if (undertow.isHttp10() && undertow.isPersistent()) {
                    undertow.getResponseHeaders().put(Headers.CONNECTION, "keep-alive");
                }
            });
            undertow.putAttachment(START_CALL, () -> {
                exchange.leaveHandlers(handled.head());
                calls.start(exchange, arrival);
            });
            try {
                handlers.handleRequest(undertow);
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.ERROR, "A handler of undertow-handlers failed", e);
                throw e;
            }
        };
        Connectors.executeRootHandler(root, exchange.undertow);
    }
}
