package headgate.loom.io;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Bytes that wait to be used, in pooled buffers. It holds no buffer while it is empty. Its owner does the locking. */
public final class ByteQueue {
    /** Fewer bytes than this get an array of their own size if they may have to wait. */
    static final int SMALL = 4 * 1024;

    private static final int SMALLEST = 256;

    private final BufferPool pool;
    private final ArrayDeque<ByteBuffer> pieces = new ArrayDeque<>(2);

    public ByteQueue(BufferPool pool) {
        this.pool = pool;
    }

    /** Copies bytes that may stay for long. */
    public void add(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            copy(bytes, room(bytes.remaining()));
        }
    }

    /**
     * Takes over one of the pool's buffers. Bytes that would leave it mostly empty, or fit the last one, are copied.
     */
    void adopt(ByteBuffer pooled) {
        if (pooled.remaining() >= SMALL && pieces.isEmpty()) {
            pieces.addLast(pooled);
        } else {
            add(pooled);
            pool.give(pooled);
        }
    }

    /** Copies bytes that are about to be written, together with what follows them. */
    void gather(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            copy(bytes, room(SMALL));
        }
    }

    /** The same for text in which each char is one byte. */
    @SuppressWarnings({"deprecation", "ByteBufferBackingArray"}) // Dropping each char's high byte is what is wanted.
    void gather(String text) {
        for (int done = 0; done < text.length(); ) {
            ByteBuffer last = room(SMALL);
            int count = Math.min(text.length() - done, last.capacity() - last.limit());
            text.getBytes(done, done + count, last.array(), last.limit());
            last.limit(last.limit() + count);
            done += count;
        }
    }

    /** The same for a field's line. */
    @SuppressWarnings({"deprecation", "ByteBufferBackingArray"}) // As above.
    void gatherField(String name, String value) {
        ByteBuffer last = room(SMALL);
        int colon = last.limit() + name.length();
        int end = colon + ": ".length() + value.length();
        if (end + "\r\n".length() > last.capacity()) {
            gather(name + ": " + value + "\r\n");
            return;
        }
        byte[] line = last.array();
        name.getBytes(0, name.length(), line, last.limit());
        line[colon] = ':';
        line[colon + 1] = ' ';
        value.getBytes(0, value.length(), line, colon + 2);
        line[end] = '\r';
        line[end + 1] = '\n';
        last.limit(end + 2);
    }

    /** The oldest bytes, which the caller uses by moving the position, or null. It recycles what was used before. */
    public @Nullable ByteBuffer first() {
        while (!pieces.isEmpty() && !pieces.getFirst().hasRemaining()) {
            pool.give(pieces.removeFirst());
        }
        return pieces.peekFirst();
    }

    /** For a gathering write. */
    ByteBuffer[] all() {
        return pieces.toArray(ByteBuffer[]::new);
    }

    /** The same, with one more at the end. */
    ByteBuffer[] allAnd(ByteBuffer last) {
        ByteBuffer[] all = pieces.toArray(new ByteBuffer[pieces.size() + 1]);
        all[pieces.size()] = last;
        return all;
    }

    public int size() {
        int size = 0;
        for (ByteBuffer piece : pieces) {
            size += piece.remaining();
        }
        return size;
    }

    /** Forgets everything. A buffer may still be in use, so none is recycled. */
    public void clear() {
        pieces.clear();
    }

    private ByteBuffer room(int wanted) {
        ByteBuffer last = pieces.peekLast();
        if (last == null || last.limit() == last.capacity()) {
            last = wanted < SMALL ? ByteBuffer.allocate(Math.max(wanted, SMALLEST)) : pool.take();
            pieces.addLast(last.limit(0));
        }
        return last;
    }

    private static void copy(ByteBuffer from, ByteBuffer to) {
        int end = to.limit();
        int count = Math.min(from.remaining(), to.capacity() - end);
        to.limit(end + count).put(end, from, from.position(), count);
        from.position(from.position() + count);
    }
}
