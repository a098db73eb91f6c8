package headgate.loom.io;

import io.undertow.connector.ByteBufferPool;
import io.undertow.connector.PooledByteBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Buffers with no per-thread state: Undertow's own pool allocates anew for each short-lived thread. One that is never
 * given back is only garbage.
 */
public final class BufferPool implements ByteBufferPool {
    private static final int MAX_SPARE = 128;

    private final int size;
    private final boolean direct;
    private final ArrayDeque<ByteBuffer> spare = new ArrayDeque<>();

    BufferPool(int size, boolean direct) {
        this.size = size;
        this.direct = direct;
    }

    /** An empty buffer, ready to be filled. */
    public ByteBuffer take() {
        ByteBuffer buffer;
        synchronized (spare) {
            buffer = spare.pollLast();
        }
        if (buffer != null) {
            return buffer.clear();
        }
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    /** Takes back a buffer that nobody uses any more. One of another size is left to the collector. */
    public void give(ByteBuffer buffer) {
        if (buffer.capacity() == size) {
            synchronized (spare) {
                if (spare.size() < MAX_SPARE) {
                    spare.addLast(buffer);
                }
            }
        }
    }

    @Override
    public PooledByteBuffer allocate() {
        return new Lease(take());
    }

    @Override
    public ByteBufferPool getArrayBackedPool() {
        return this;
    }

    @Override
    public int getBufferSize() {
        return size;
    }

    @Override
    public boolean isDirect() {
        return direct;
    }

    @Override
    public void close() {}

    private final class Lease implements PooledByteBuffer {
        private final ByteBuffer buffer;
        private final AtomicBoolean open = new AtomicBoolean(true);

        Lease(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        @Override
        public ByteBuffer getBuffer() {
            if (!isOpen()) {
                throw new IllegalStateException("The buffer has been given back");
            }
            return buffer;
        }

        @Override
        public boolean isOpen() {
            return open.get();
        }

        @Override
        public void close() {
            if (open.getAndSet(false)) {
                give(buffer);
            }
        }
    }
}
