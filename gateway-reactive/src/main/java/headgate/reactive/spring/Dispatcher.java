package headgate.reactive.spring;

import headgate.core.gateway.Gateway;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ExchangeHandler;
import headgate.reactive.io.Loop;
import headgate.reactive.server.ServerConnections;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.http.server.reactive.HttpHandler;

/** What the requests on one event loop share on their way through Spring. */
final class Dispatcher {
    final Gateway gateway;
    final ServerConnections servers;
    final HttpHandler handler;

    /** False while the application has no route or filter but Headgate's own. */
    final boolean filtered;

    /** Requests that have begun and not ended, in a filter or in a call. */
    final AtomicInteger open = new AtomicInteger();

    Dispatcher(Loop loop, Gateway gateway, HttpHandler handler, boolean filtered) {
        this.gateway = gateway;
        this.servers = new ServerConnections(loop);
        this.handler = handler;
        this.filtered = filtered;
    }

    ExchangeHandler dispatch(ClientExchange client) {
        return new Dispatch(this, client);
    }
}
