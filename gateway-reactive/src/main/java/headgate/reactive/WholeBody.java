package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** Reads a small request body into memory. */
final class WholeBody extends Pump {
    private final CallDriver driver;
    private final byte[] bytes;
    private int filled;

    WholeBody(CallDriver driver, Inbox from, int length) {
        super(driver.loop(), from);
        this.driver = driver;
        this.bytes = new byte[length];
    }

    /** The body once more, for an attempt. */
    Inbox replay() {
        return Inbox.of(Unpooled.wrappedBuffer(bytes));
    }

    @Override
    void turn() {
        int before = filled;
        for (ByteBuf piece = from.poll(); piece != null; piece = from.poll()) {
            int size = piece.readableBytes();
            piece.readBytes(bytes, filled, size).release();
            filled += size;
        }
        Failure failure = from.failure();
        if (failure != null) {
            fail(failure);
        } else if (from.hasEnded()) {
            stop();
            driver.follow(driver.call().bodyRead());
        } else {
            clientMoved(filled - before, true);
        }
    }

    @Override
    Pace pace() {
        return driver.call().uploadPace();
    }

    @Override
    void failed(Failure failure) {
        driver.fail(failure);
    }
}
