package headgate.loom;

import io.undertow.connector.ByteBufferPool;
import io.undertow.connector.PooledByteBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Direct buffers with no per-thread state. Undertow's own pool allocates anew for each short-lived thread. */
final class BufferPool implements ByteBufferPool {
    private static final int MAX_SPARE = 256;

    private final int size;
    private final ArrayDeque<ByteBuffer> spare = new ArrayDeque<>();

    BufferPool(int size) {
        this.size = size;
    }

    @Override
    public PooledByteBuffer allocate() {
        ByteBuffer buffer;
        synchronized (spare) {
            buffer = spare.pollLast();
        }
        return new Lease(buffer == null ? ByteBuffer.allocateDirect(size) : buffer.clear());
    }

    /** Only Undertow's blocking streams and compression ask for this, and neither is used. */
    @Override
    public ByteBufferPool getArrayBackedPool() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int getBufferSize() {
        return size;
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    @Override
    public void close() {
        synchronized (spare) {
            spare.clear();
        }
    }

    private final class Lease implements PooledByteBuffer {
        private @Nullable ByteBuffer buffer;

        Lease(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        @Override
        public ByteBuffer getBuffer() {
            ByteBuffer held = buffer;
            if (held == null) {
                throw new IllegalStateException("The buffer has been given back");
            }
            return held;
        }

        @Override
        public boolean isOpen() {
            return buffer != null;
        }

        @Override
        public void close() {
            synchronized (spare) {
                if (buffer != null && spare.size() < MAX_SPARE) {
                    spare.addLast(buffer);
                }
                buffer = null;
            }
        }
    }
}
