package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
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
    private final Runnable progress;
    private boolean ended;

    /** {@code progress} runs after every turn. */
    Upload(CallDriver driver, Inbox from, Outbox to, Kind kind, Runnable progress) {
        super(driver.loop(), from);
        this.driver = driver;
        this.to = to;
        this.kind = kind;
        this.progress = progress;
    }

    /** True once the socket has taken the last byte. */
    boolean isComplete() {
        return ended && to.isDrained();
    }

    @Override
    void start() {
        to.writtenBy(this);
        super.start();
    }

    @Override
    void turn() {
        Failure failure = from.failure();
        if (failure != null) {
            fail(failure);
            return;
        }
        long moved = 0;
        if (!ended && to.isDrained()) {
            for (ByteBuf piece = from.poll(); piece != null; piece = from.poll()) {
                int size = piece.readableBytes();
                if (kind == Kind.STREAMED && !driver.call().uploaded(size)) {
                    piece.release();
                    fail(Failure.BODY_TOO_LARGE);
                    return;
                }
                moved += size;
                to.write(piece);
            }
            if (from.hasEnded()) {
                ended = true;
                driver.call().requestSent();
                to.end(from.trailers());
            }
            to.flush();
        }
        if (!isStopped()) {
            clientMoved(moved, !ended && to.isDrained());
            progress.run();
        }
    }

    @Override
    @Nullable
    Pace pace() {
        return kind == Kind.STREAMED ? driver.call().uploadPace() : null;
    }

    @Override
    void failed(Failure failure) {
        driver.fail(failure);
    }
}
