package headgate.reactive.call;

import headgate.core.call.Failure;
import headgate.core.call.Leg;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Pump;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** Reads a small request body into memory. */
final class WholeBody extends Pump {
    private final CallDriver driver;
    private final byte[] bytes;
    private int filled;

    WholeBody(CallDriver driver, Inbox from, int length) {
        super(from);
        this.driver = driver;
        this.bytes = new byte[length];
    }

    /** The body once more, for an attempt. */
    Inbox replay() {
        return Inbox.of(Unpooled.wrappedBuffer(bytes));
    }

    @Override
    protected void turn() {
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
            Leg fromClient = driver.call().deadlines().fromClient();
            fromClient.moved(filled - before);
            fromClient.waiting(true);
            driver.watch().update();
        }
    }

    @Override
    protected void failed(Failure failure) {
        driver.fail(failure);
    }
}
