package headgate.loom.client;

import headgate.core.call.Deadlines;
import io.undertow.server.HttpServerExchange;

/** Reports a client's progress to the core's deadlines while handlers have its exchange, and no call does. */
final class HandlerPace {
    private final Deadlines deadlines;
    private long received;
    private long sent = -1;

    HandlerPace(Deadlines deadlines) {
        this.deadlines = deadlines;
    }

    /** Call it at each sweep. */
    boolean isTooSlow(ClientExchange exchange) {
        HttpServerExchange undertow = exchange.undertow;
        deadlines.fromClient().moved(exchange.received() - received);
        received = exchange.received();
        deadlines.fromClient().waiting(!undertow.isRequestChannelAvailable() && !exchange.bodyArrivedWhole());
        deadlines.toClient().moved(sent < 0 ? 0 : exchange.sent() - sent);
        sent = exchange.sent();
        deadlines.toClient().waiting(undertow.isResponseStarted() && !undertow.isResponseComplete());
        return deadlines.expired() != null;
    }
}
