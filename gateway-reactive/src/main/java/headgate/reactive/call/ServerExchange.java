package headgate.reactive.call;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.WireLimits;
import headgate.reactive.io.Inbox;
import headgate.reactive.server.ResponseHead;
import headgate.reactive.server.ServerCodec;
import headgate.reactive.server.ServerConnections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One exchange with a server, from connecting to the response's last byte. */
final class ServerExchange implements ServerCodec.Listener, Inbox.Source {
    private static final int UNASKED = -1;

    private final CallDriver driver;
    private final ProxyCall call;
    private final Step.Forward forward;
    private final Inbox body = new Inbox(this);
    private @Nullable ServerCodec server;
    private @Nullable Upload upload;
    private @Nullable ResponseHead head;
    private @Nullable Failure failure;
    private Runnable settled = () -> {};
    private boolean clientHalfEnded;
    private boolean responded;
    private boolean reusable;
    private boolean tunnel;
    private int readAhead = UNASKED;

    ServerExchange(CallDriver driver, Step.Forward forward) {
        this.driver = driver;
        this.call = driver.call();
        this.forward = forward;
    }

    /** The response's body, or the server's side of a tunnel. */
    Inbox body() {
        return body;
    }

    ResponseHead head() {
        return Objects.requireNonNull(head);
    }

    void start(ServerConnections servers) {
        server = servers.open(forward, this);
        if (server == null) {
            fail(Failure.OUT_OF_SOCKETS);
        } else {
            server.connect(forward);
            if (server != null && upload == null) {
                driver.holdRequestBody();
            }
        }
    }

    @Override
    public void connected(boolean reused) {
        ServerCodec codec = Objects.requireNonNull(server);
        call.connected(reused);
        codec.writeHead(driver.method(), forward);
        forward.uploadedBefore().forEach(piece -> codec.outbox().write(Unpooled.wrappedBuffer(piece)));
        upload = driver.upload(forward.framing(), codec.outbox());
        if (forward.expectsContinue()) {
            driver.client().sendContinue();
        }
        upload.start();
    }

    @Override
    public void head(ResponseHead received) {
        head = received;
    }

    @Override
    public void data(ByteBuf piece) {
        count(piece);
        body.add(piece);
    }

    @Override
    public void copyData(ByteBuf piece) {
        count(piece);
        body.addCopy(piece);
    }

    /** The core hears of the head first, and then of the pieces that came with it. */
    private void count(ByteBuf piece) {
        if (responded && piece.isReadable()) {
            call.downloaded(piece.readableBytes());
        }
    }

    @Override
    public void end(@Nullable Fields trailers) {
        if (failure == null) {
            body.end(trailers);
        }
    }

    @Override
    public void broke(Failure cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Acts on all that one read brought, so that a head and its body reach the client in one write. */
    @Override
    public void readComplete() {
        if (!responded && head != null) {
            respond(head);
        } else {
            settleIfWhole();
        }
        if (responded) {
            body.deliver();
            reportWait();
        }
        if (failure != null && !(responded && body.hasEnded())) {
            fail(failure);
        }
    }

    private void respond(ResponseHead response) {
        if (upload == null) {
            fail(Failure.BAD_RESPONSE);
            return;
        }
        if (response.status() < 200 && !upload.isComplete()) {
            // The protocol changes only after the request's body.
            upload.whenComplete(this::readComplete);
            body.regulate();
            return;
        }
        responded = true;
        Step step = response.protocol() == Protocol.HTTP_2
                ? call.respondedHttp2(response.status(), response.fields(), response.endsStream())
                : call.responded(response.status(), response.protocol(), response.fields());
        if (step instanceof Step.Relay || step instanceof Step.Tunnel) {
            reusable = step instanceof Step.Relay relay && relay.keepsServer();
            tunnel = step instanceof Step.Tunnel;
            if (!body.isEmpty()) {
                call.downloaded((int) body.size());
            }
            settleIfWhole();
        } else {
            abandon();
        }
        driver.follow(step);
    }

    /** Frees the permit and the connection as soon as the last byte is read, whatever the client has taken. */
    private void settleIfWhole() {
        if (tunnel && failure != null) {
            // A tunnel has no framing, so any close ends it in order.
            body.end(null);
        }
        if (server == null || upload == null || !responded || !body.hasEnded()) {
            return;
        }
        if (tunnel && failure == null && !clientHalfEnded) {
            return;
        }
        ServerCodec codec = server;
        server = null;
        upload.stop();
        Fields trailers = body.trailers();
        if (trailers != null) {
            call.trailers(trailers);
        }
        call.serverFinished();
        if (reusable && upload.isComplete()) {
            codec.recycle();
        } else {
            codec.close();
        }
        settled.run();
    }

    /** Each half of a tunnel ends on its own, and the peer is told. */
    void openTunnel(Inbox fromClient) {
        if (server != null && upload != null) {
            ServerCodec codec = server;
            upload.stop();
            upload = new Upload(driver, fromClient, codec.outbox(), Upload.Kind.TUNNEL);
            upload.whenComplete(() -> {
                clientHalfEnded = true;
                codec.endOutput();
                settleIfWhole();
            });
            upload.start();
        }
    }

    /** Runs the action once both halves of the tunnel have ended. */
    void whenSettled(Runnable action) {
        if (server == null) {
            action.run();
        } else {
            settled = action;
        }
    }

    /** The client has closed. What it sent before still reaches the server, and then {@code sent} runs. */
    void closeTunnel(Runnable sent) {
        if (server == null || upload == null || upload.isComplete()) {
            sent.run();
        } else {
            settled = sent;
            upload.whenComplete(sent);
            upload.sendRest();
        }
    }

    /** The server is waited on only while it is read. A pause is the client's doing. */
    private void reportWait() {
        if (server != null && responded) {
            call.deadlines().fromServer().waiting(!body.isPaused());
            driver.watch().update();
        }
    }

    @Override
    public void pause(boolean paused) {
        if (server != null) {
            server.pause(paused);
            reportWait();
        }
    }

    @Override
    public int allowance() {
        if (readAhead == UNASKED) {
            readAhead = server != null && responded && !tunnel && call.mayReadAhead() ? WireLimits.READ_AHEAD : 0;
        }
        return readAhead;
    }

    private void fail(Failure cause) {
        driver.exchangeFailed(this, cause);
    }

    /** Closes the connection if this exchange still has it. What has been read stays in the body. Safe to repeat. */
    void disconnect() {
        if (upload != null) {
            upload.stop();
        }
        if (server != null) {
            ServerCodec codec = server;
            server = null;
            codec.close();
        }
    }

    /** Disconnects, and drops what has been read. */
    void abandon() {
        disconnect();
        body.discard();
    }
}
