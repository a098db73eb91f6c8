package headgate.reactive.call;

import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Outbox;
import headgate.reactive.io.Pump;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Sends a request's body, or a tunnel's bytes, to the server. */
final class Upload extends Pump {
    /** What is being sent. */
    enum Kind {
        /** No body, or one that the core has counted already. */
        HELD,
        STREAMED,
        TUNNEL
    }

    private final CallDriver driver;
    private final Outbox to;
    private final Kind kind;

    /** True while bytes must leave even if the server holds earlier ones back, as the head must at the start. */
    private boolean mustSend = true;

    private boolean ended;
    private @Nullable Runnable whenComplete;

    Upload(CallDriver driver, Inbox from, Outbox to, Kind kind) {
        super(from);
        this.driver = driver;
        this.to = to;
        this.kind = kind;
    }

    /** True once the socket has taken the last byte. */
    boolean isComplete() {
        return ended && to.isDrained();
    }

    @Override
    public void start() {
        to.writtenBy(this);
        super.start();
    }

    /** Runs the action once the socket has taken the last byte, in place of any earlier one. */
    void whenComplete(Runnable action) {
        whenComplete = action;
    }

    /** No more will come. Sends what is held now, since the client's side is about to drop it. */
    void sendRest() {
        mustSend = true;
        from.end(null);
        run();
    }

    @Override
    protected void turn() {
        Failure failure = from.failure();
        if (failure != null) {
            fail(failure);
            return;
        }
        if (!ended && (mustSend || (!to.isBlocked() && (!from.isEmpty() || from.hasEnded())))) {
            mustSend = false;
            send();
        }
        if (isStopped()) {
            return;
        }
        Deadlines deadlines = driver.call().deadlines();
        deadlines.toServer().moved(to.takeSent());
        deadlines.toServer().waiting(to.isBlocked());
        deadlines.fromClient().waiting(!ended && !to.isBlocked());
        driver.watch().update();
        if (whenComplete != null && isComplete()) {
            stop();
            whenComplete.run();
        }
    }

    private void send() {
        for (ByteBuf piece = from.poll(); piece != null; piece = from.poll()) {
            if (kind != Kind.HELD && !driver.call().uploaded(piece.nioBuffer())) {
                piece.release();
                fail(Failure.BODY_TOO_LARGE);
                return;
            }
            to.write(piece);
        }
        if (from.hasEnded()) {
            ended = true;
            if (kind != Kind.TUNNEL) {
                driver.call().requestSent();
            }
            to.end(from.trailers());
        }
        to.flush();
    }

    @Override
    protected void stopped() {
        driver.call().deadlines().fromClient().waiting(false);
        driver.call().deadlines().toServer().waiting(false);
    }

    @Override
    protected void failed(Failure failure) {
        driver.fail(failure);
    }
}
