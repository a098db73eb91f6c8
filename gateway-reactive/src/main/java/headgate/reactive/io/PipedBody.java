package headgate.reactive.io;

import headgate.core.body.BodyPipe;
import headgate.core.call.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;

/** Moves a body from one inbox through a {@link BodyPipe} to another, where its reader finds it. */
public class PipedBody extends Pump implements Inbox.Source {
    protected final BodyPipe pipe;
    private final Inbox out = new Inbox(this);
    private final Consumer<Failure> onFailure;

    public PipedBody(Loop loop, Inbox from, BodyPipe pipe, Consumer<Failure> onFailure) {
        super(from);
        this.pipe = pipe;
        this.onFailure = onFailure;
        pipe.onProgress(() -> loop.later(this));
    }

    public final Inbox out() {
        return out;
    }

    @Override
    protected void turn() {
        boolean moved;
        do {
            fill();
            moved = !isStopped() && passOn();
        } while (moved && !isStopped());
    }

    /** False refuses the body as too large. */
    protected boolean admits(int bytes) {
        return true;
    }

    protected final void fill() {
        while (!from.isEmpty() && pipe.hasRoom()) {
            ByteBuf piece = Objects.requireNonNull(from.poll());
            boolean admitted = admits(piece.readableBytes());
            if (admitted) {
                pipe.add(piece.nioBuffer());
            }
            piece.release();
            if (!admitted) {
                fail(Failure.BODY_TOO_LARGE);
                return;
            }
        }
        Failure failure = pipe.isBroken() ? Failure.SPILL_FAILED : from.failure();
        if (failure != null) {
            fail(failure);
        } else if (from.isExhausted()) {
            pipe.end();
        }
    }

    /** One piece at a time, so that what a slow reader has yet to take stays in the pipe. */
    private boolean passOn() {
        if (!out.isEmpty() || out.hasEnded()) {
            return false;
        }
        ByteBuffer piece = pipe.poll();
        if (piece != null) {
            out.add(Unpooled.wrappedBuffer(piece));
        }
        if (pipe.isExhausted()) {
            out.end(passesTrailers() ? from.trailers() : null);
        } else if (piece == null) {
            return false;
        }
        out.deliver();
        return true;
    }

    protected boolean passesTrailers() {
        return true;
    }

    /** Stops, and drops what has not entered the pipe. */
    public final void discard() {
        stop();
        from.discard();
    }

    @Override
    public final void pause(boolean paused) {
        if (!paused) {
            run();
        }
    }

    @Override
    protected final void failed(Failure failure) {
        onFailure.accept(failure);
    }
}
