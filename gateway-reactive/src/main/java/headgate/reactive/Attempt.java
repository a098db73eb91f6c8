package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.core.http.WireLimits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelException;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One exchange with a server, from connecting to the response's last byte. */
final class Attempt implements Inbox.Source {
    private static final int UNASKED = -1;

    private final CallDriver driver;
    private final ProxyCall call;
    private final Step.Forward forward;
    private final Inbox body = new Inbox(this);
    private @Nullable ServerConnection server;
    private @Nullable Upload upload;
    private @Nullable HttpResponse head;
    private boolean awaitingHead;
    private boolean responded;
    private boolean reusable;
    private boolean tunnel;
    private int readAhead = UNASKED;

    Attempt(CallDriver driver, Step.Forward forward) {
        this.driver = driver;
        this.call = driver.call();
        this.forward = forward;
    }

    /** The response's body, or the server's side of a tunnel. */
    Inbox body() {
        return body;
    }

    boolean hasHead() {
        return head != null;
    }

    String phrase() {
        HttpResponseStatus status = Objects.requireNonNull(head).status();
        return HttpHeaderValidationUtil.validateValidHeaderValue(status.reasonPhrase()) < 0
                ? status.reasonPhrase()
                : "";
    }

    int status() {
        return Objects.requireNonNull(head).status().code();
    }

    void start() {
        Loop loop = driver.loop();
        boolean answersHead = driver.method().equals("HEAD");
        server = forward.needsNewConnection() ? null : loop.takeIdle(forward.endpoint(), !forward.replayable());
        if (server != null) {
            server.lendTo(this, answersHead);
            connected(server, true);
            return;
        }
        if (loop.events.isShuttingDown()) {
            fail(Failure.OUT_OF_SOCKETS);
            return;
        }
        try {
            server = new ServerConnection(loop, forward.endpoint());
        } catch (ChannelException _) {
            fail(Failure.OUT_OF_SOCKETS);
            return;
        }
        server.lendTo(this, answersHead);
        server.alarm().set(forward.connectTimeoutNanos());
        server.connect();
    }

    void connected(ServerConnection connection, boolean reused) {
        call.connected(reused);
        HeadText text = driver.loop().headText.requestLine(driver.method(), forward.target());
        forward.writeFields(text);
        connection.outbox().begin(text, forward.framing() == Framing.CHUNKED, 0);
        upload = driver.upload(forward.framing(), connection.outbox(), this::watchServer);
        if (forward.expectsContinue()) {
            driver.client().sendContinue();
        }
        upload.start();
    }

    void received(HttpResponse responseHead) {
        head = responseHead;
    }

    void received(ByteBuf piece) {
        call.downloaded(piece.readableBytes());
        body.add(piece);
    }

    /** Acts on all that one read brought, so that a head and its body reach the client in one write. */
    void advance() {
        if (!responded && head != null) {
            respond(head);
        } else {
            settleIfWhole();
        }
        Failure failure = body.failure();
        if (failure != null) {
            fail(upload == null ? Failure.CONNECT_FAILED : failure);
        } else if (responded) {
            body.deliver();
            watchServer();
        }
    }

    private void respond(HttpResponse response) {
        if (upload == null || (response.status().code() < 200 && !upload.isComplete())) {
            // An answer to nothing, or a change of protocol in the middle of the request.
            fail(Failure.BAD_RESPONSE);
            return;
        }
        responded = true;
        Protocol protocol = Objects.requireNonNull(NettyFields.protocolOf(response));
        Step step = call.responded(response.status().code(), protocol, new NettyFields(response.headers()));
        if (step instanceof Step.Relay || step instanceof Step.Tunnel) {
            reusable = step instanceof Step.Relay relay && relay.keepsServer();
            tunnel = step instanceof Step.Tunnel;
            settleIfWhole();
        } else {
            abandon();
        }
        driver.follow(step);
    }

    /** Frees the permit and the connection as soon as the last byte is read, whatever the client has taken. */
    private void settleIfWhole() {
        if (server == null || upload == null || !body.hasEnded()) {
            return;
        }
        ServerConnection connection = server;
        server = null;
        upload.stop();
        if (!tunnel) {
            call.serverFinished();
        }
        if (reusable && upload.isComplete()) {
            connection.recycle();
        } else {
            connection.close();
        }
    }

    void openTunnel(Inbox fromClient) {
        if (server != null && upload != null) {
            upload.stop();
            upload = new Upload(driver, fromClient, server.outbox(), Upload.Kind.TUNNEL, this::watchServer);
            upload.start();
        }
    }

    /** The client has closed its side. What it sent before still reaches the server. */
    void closeTunnel() {
        if (server != null && upload != null) {
            upload.stop();
            for (ByteBuf piece = upload.from.poll(); piece != null; piece = upload.from.poll()) {
                server.outbox().write(piece);
            }
            server.closeWhenSent(forward.stallTimeoutNanos());
            server = null;
        }
    }

    /** Runs the clock whenever it is the server that is waited on. Each call is a sign of progress. */
    private void watchServer() {
        if (server == null || upload == null) {
            return;
        }
        Alarm alarm = server.alarm();
        if (!responded && upload.isComplete()) {
            if (!awaitingHead) {
                awaitingHead = true;
                alarm.set(forward.responseTimeoutNanos());
            }
        } else if (tunnel || (responded ? !body.isPaused() : !server.outbox().isDrained())) {
            alarm.set(forward.stallTimeoutNanos());
        } else {
            alarm.clear();
        }
    }

    @Override
    public void pause(boolean paused) {
        if (server != null) {
            server.channel().config().setAutoRead(!paused);
            watchServer();
        }
    }

    @Override
    public int allowance() {
        if (readAhead == UNASKED) {
            readAhead = server != null && !tunnel && call.mayReadAhead() ? WireLimits.READ_AHEAD : 0;
        }
        return readAhead;
    }

    void timedOut() {
        fail(upload == null ? Failure.CONNECT_TIMEOUT : Failure.SERVER_TIMEOUT);
    }

    void fail(Failure failure) {
        driver.attemptFailed(this, failure);
    }

    /** Closes the connection if this attempt still has it. What has been read stays in the body. Safe to repeat. */
    void disconnect() {
        if (upload != null) {
            upload.stop();
        }
        if (server != null) {
            ServerConnection connection = server;
            server = null;
            connection.close();
        }
    }

    /** Disconnects, and drops what has been read. */
    void abandon() {
        disconnect();
        body.discard();
    }
}
