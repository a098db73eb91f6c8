package headgate.reactive.client;

import headgate.core.call.ClientConnection;
import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import headgate.core.config.Config;
import headgate.core.http.FieldSink;
import headgate.core.http.RequestHead;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Loop;
import headgate.reactive.io.NettyFields;
import headgate.reactive.io.Outbox;
import io.netty.handler.codec.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** One request of a client and the response to it, in either protocol. */
public abstract class ClientExchange implements RequestHead, Inbox.Source {
    private final ClientSocket socket;
    private final Inbox body = new Inbox(this);
    private @Nullable ExchangeHandler handler;
    private boolean continueSettled;

    ClientExchange(ClientSocket socket) {
        this.socket = socket;
    }

    /** The fields as HTTP/1 has them. */
    public abstract HttpHeaders headers();

    public abstract Outbox outbox();

    /** False if the connection cannot carry another request, whatever the response is. */
    abstract boolean isReusable();

    public abstract boolean expectsContinue();

    abstract void writeContinue();

    abstract void writeHead(ClientResponse answer);

    /** Gives up HTTP for good, and returns the client's bytes from the end of the request on. */
    public abstract Inbox upgrade();

    /** Tells the client of a tunnel that no more will come, and goes on reading from it. */
    public abstract void endOutput();

    /** The whole response has been sent. */
    public abstract void finish();

    /** Cuts the client off, so that the response does not look whole. */
    public abstract void abort();

    public final ClientSocket socket() {
        return socket;
    }

    public final Loop loop() {
        return socket.loop;
    }

    public final ClientConnection connection() {
        return socket.connection;
    }

    public final Config.Clients limits() {
        return socket.group.gateway.config().clients();
    }

    /** False if the gateway is draining, or the connection cannot carry another request. */
    public final boolean mayKeepAlive() {
        return isReusable() && !socket.group.gateway.traffic().isDraining();
    }

    @Override
    public final void forEach(FieldSink sink) {
        NettyFields.copy(headers(), sink);
    }

    public final Inbox body() {
        return body;
    }

    /** The rules for a body that moves with no call, between the client and a filter. */
    public final Deadlines newDeadlines() {
        return Deadlines.withoutCall(limits(), socket.group.gateway.traffic());
    }

    /** Starts the request on its way the first time, and later passes on more of its body. */
    final void advance() {
        if (handler == null) {
            handler = socket.group.handlers.apply(this);
            handler.start();
        }
        body.deliver();
    }

    /** Sends 100 Continue, unless that or the response has been sent. */
    public final void sendContinue() {
        if (!continueSettled) {
            continueSettled = true;
            writeContinue();
        }
    }

    /** Starts the response. It leaves with the next flush of the {@link #outbox}. */
    public final void sendHead(ClientResponse answer) {
        continueSettled = true;
        writeHead(answer);
    }

    /** True if the client has left by ending its input. */
    final boolean endedInput() {
        return handler == null || !body.hasEnded() || handler.clientEndedInput();
    }

    /** The connection or the stream has closed. */
    final void clientLeft() {
        continueSettled = true;
        if (handler != null) {
            handler.clientLeft();
        }
        body.fail(Failure.CLIENT_GONE);
        body.deliver();
        body.discard();
    }
}
