package headgate.loom.client;

import headgate.core.call.Deadlines;
import io.undertow.server.HttpServerExchange;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports a client's progress to the core's deadlines while handlers have its exchange, and no call does. */
final class HandlerPace {
    private final Supplier<Deadlines> rules;
    private @Nullable Deadlines deadlines;
    private long received;
    private long sent = -1;

    /** Most requests leave the handlers before any sweep, and so need no deadlines. */
    HandlerPace(Supplier<Deadlines> rules) {
        this.rules = rules;
    }

    /** Call it at each sweep. */
    boolean isTooSlow(ClientExchange exchange) {
        if (deadlines == null) {
            deadlines = rules.get();
        }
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
