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
import io.undertow.server.ExchangeCompletionListener;
import io.undertow.server.HttpHandler;
import io.undertow.util.AttachmentKey;
import io.undertow.util.Headers;
import io.undertow.util.SameThreadExecutor;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Runs the file's handlers on a request's virtual thread, and starts a call for a request that comes through them. */
public final class HandlerChain {
    private static final System.Logger LOG = System.getLogger(HandlerChain.class.getName());
    private static final AttachmentKey<Runnable> START_CALL = AttachmentKey.create(Runnable.class);

    private final Gateway gateway;
    private final Calls calls;
    private final HttpHandler handlers;
    private final LongAdder entered = new LongAdder();
    private final LongAdder ended = new LongAdder();
    private final Supplier<Deadlines> paceRules;
    private final ExchangeCompletionListener countEnd = (_, next) -> {
        ended.increment();
        next.proceed();
    };

    public HandlerChain(Path file, Gateway gateway, Calls calls) throws ConfigException {
        this.gateway = gateway;
        this.calls = calls;
        this.paceRules = () -> Deadlines.withoutCall(gateway.config().clients(), gateway.traffic());
        // The dispatch tells Undertow not to end the exchange as the handlers return.
        this.handlers = HandlerFile.read(
                file, exchange -> exchange.dispatch(SameThreadExecutor.INSTANCE, exchange.getAttachment(START_CALL)));
    }

    /** Requests that have entered the handlers and not ended. */
    public int openRequests() {
        // In this order the count is never too low.
        long gone = ended.sum();
        return (int) (entered.sum() - gone);
    }

    public void start(ClientExchange exchange) {
        Arrival arrival = gateway.traffic().arrival();
        ClientRequest request = new ClientRequest(exchange.head());
        if (arrival.isRefused(exchange.client.connection(), request)) {
            // The core refuses it, and no handler has to make sense of it.
            calls.start(exchange, arrival);
            return;
        }
        entered.increment();
        exchange.undertow.addExchangeCompleteListener(countEnd);
        exchange.enterHandlers(paceRules);
        exchange.client.link().loop.wake(() -> Loop.spawn(() -> run(exchange, request, arrival)));
    }

    private void run(ClientExchange exchange, ClientRequest request, Arrival arrival) {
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
