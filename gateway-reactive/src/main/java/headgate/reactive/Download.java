package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/** Sends a response's body, or a tunnel's bytes, to the client. */
final class Download extends Pump {
    private final SpringResponse response;
    private final Outbox to;
    private final boolean bodiless;
    private final MonoSink<Void> done;
    private boolean ended;
    private boolean succeeded;

    Download(SpringResponse response, Inbox from, boolean bodiless, MonoSink<Void> done) {
        super(response.client().loop(), from);
        this.response = response;
        this.to = response.client().outbox();
        this.bodiless = bodiless;
        this.done = done;
    }

    /** True once the socket has taken the last byte. */
    boolean succeeded() {
        return succeeded;
    }

    @Override
    void start() {
        // The head leaves at once, with whatever of the body is here.
        send();
        to.writtenBy(this);
        super.start();
    }

    @Override
    void turn() {
        if (!ended && to.isDrained() && (!from.isEmpty() || from.hasEnded())) {
            send();
        }
        Failure failure = from.failure();
        if (failure != null) {
            fail(failure);
        } else if (ended && to.isDrained()) {
            succeeded = true;
            stop();
            done.success();
        } else {
            clientMoved(to.takeSent(), !to.isDrained());
        }
    }

    private void send() {
        for (ByteBuf piece = from.poll(); piece != null; piece = from.poll()) {
            if (bodiless) {
                piece.release();
            } else {
                to.write(piece);
            }
        }
        if (from.hasEnded()) {
            ended = true;
            to.end(from.trailers());
        }
        to.flush();
    }

    @Override
    @Nullable
    Pace pace() {
        return response.pace();
    }

    @Override
    void failed(Failure failure) {
        done.error(new TransferException(failure));
    }
}
