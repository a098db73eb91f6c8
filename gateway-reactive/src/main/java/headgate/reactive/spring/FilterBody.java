package headgate.reactive.spring;

import headgate.core.call.Failure;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Faults;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.Loop;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.publisher.BaseSubscriber;

/** A body that a filter supplies, taken into an {@link Inbox} and held to the length that its head declares. */
final class FilterBody extends BaseSubscriber<DataBuffer> implements Inbox.Source {
    private final Loop loop;
    private final long length;
    private final @Nullable Inbox replaced;
    private final Inbox inbox = new Inbox(this);
    private long received;

    /** The piece that completes a declared length waits for the end, or a body that is too long would look whole. */
    private byte @Nullable [] lastPiece;

    FilterBody(Loop loop, long length, @Nullable Inbox replaced) {
        this.replaced = replaced;
        this.loop = loop;
        this.length = length;
    }

    Inbox inbox() {
        return inbox;
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        buffer.read(bytes);
        DataBufferUtils.release(buffer);
        loop.run(() -> take(bytes));
    }

    private void take(byte[] bytes) {
        received += bytes.length;
        if (length != ClientResponse.UNKNOWN_LENGTH && received > length) {
            cancel();
            fail(new IllegalStateException("The body is longer than its Content-Length"));
            return;
        }
        if (received == length && bytes.length > 0) {
            lastPiece = bytes;
        } else {
            inbox.add(Unpooled.wrappedBuffer(bytes));
            inbox.deliver();
        }
        pause(inbox.isPaused());
    }

    @Override
    public void pause(boolean paused) {
        if (!paused) {
            request(1);
        }
    }

    @Override
    protected void hookOnComplete() {
        loop.run(() -> {
            if (length != ClientResponse.UNKNOWN_LENGTH && received != length) {
                fail(new IllegalStateException("The body does not match its Content-Length"));
                return;
            }
            if (lastPiece != null) {
                inbox.add(Unpooled.wrappedBuffer(lastPiece));
            }
            inbox.end(replaced != null && replaced.isExhausted() ? replaced.trailers() : null);
            inbox.deliver();
        });
    }

    @Override
    protected void hookOnError(Throwable error) {
        loop.run(() -> fail(error));
    }

    private void fail(Throwable error) {
        if (error instanceof TransferException transfer) {
            inbox.fail(transfer.failure);
        } else {
            Faults.report("A gateway filter's body failed", error);
            inbox.fail(Failure.BAD_REQUEST);
        }
        inbox.deliver();
    }

    /** Stops the filter's publisher, and drops what it has sent. */
    void close() {
        cancel();
        inbox.discard();
    }
}
