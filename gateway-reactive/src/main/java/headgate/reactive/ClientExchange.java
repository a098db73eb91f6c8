package headgate.reactive;

import headgate.core.call.ClientConnection;
import headgate.core.call.Failure;
import headgate.core.call.Pace;
import headgate.core.config.Config;
import headgate.core.http.RequestHead;
import org.jspecify.annotations.Nullable;

/** One request of a client and the response to it, in either protocol. */
abstract class ClientExchange implements RequestHead, Inbox.Source {
    private final ClientSocket socket;
    private final Inbox body = new Inbox(this);
    private @Nullable Dispatch dispatch;
    private boolean continueSettled;

    ClientExchange(ClientSocket socket) {
        this.socket = socket;
    }

    abstract Outbox outbox();

    /** False if the connection cannot carry another request, whatever the response is. */
    abstract boolean mayKeepAlive();

    abstract boolean expectsContinue();

    abstract void writeContinue();

    abstract void writeHead(Answer answer);

    /** Gives up HTTP for good, and returns the client's bytes from the end of the request on. */
    abstract Inbox upgrade();

    /** The whole response has been sent. */
    abstract void finish();

    /** Cuts the client off, so that the response does not look whole. */
    abstract void abort();

    final ClientSocket socket() {
        return socket;
    }

    final Loop loop() {
        return socket.loop;
    }

    final ClientConnection connection() {
        return socket.connection;
    }

    final Inbox body() {
        return body;
    }

    /** A pace for a body that moves with no call, between the client and a filter. */
    final Pace newPace() {
        Config.Clients limits = loop().gateway.config().clients();
        return new Pace(limits.stallTimeout().toNanos(), limits.minRate());
    }

    /** Starts the request on its way the first time, and later passes on more of its body. */
    final void advance() {
        if (dispatch == null) {
            dispatch = new Dispatch(this);
            dispatch.start();
        }
        body.deliver();
    }

    /** Sends 100 Continue, unless that or the response has been sent. */
    final void sendContinue() {
        if (!continueSettled) {
            continueSettled = true;
            writeContinue();
        }
    }

    /** Starts the response. It leaves with the next flush of the {@link #outbox}. */
    final void sendHead(Answer answer) {
        continueSettled = true;
        writeHead(answer);
    }

    /** The connection or the stream has closed. */
    final void clientLeft() {
        continueSettled = true;
        if (dispatch != null) {
            dispatch.clientLeft();
        }
        body.fail(Failure.CLIENT_GONE);
        body.deliver();
        body.discard();
    }
}
