package headgate.loom.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSourceChannel;

/**
 * The bytes that have arrived on a socket and that nobody has used yet.
 *
 * <p>The I/O thread reads as soon as there is something to read, and stops only at {@link #CAPACITY}. So a request
 * costs no change of interest and no empty read, a peer that leaves is noticed at any time, and a connection that
 * waits holds no buffer. One thread at a time takes the bytes.
 */
public final class Inlet {
    public static final int CAPACITY = 32 * 1024;

    /**
     * This many bytes are part of a connection's fixed cost. More counts against the memory budget, and is read only if
     * it has room.
     */
    private static final int UNCOUNTED = ByteQueue.SMALL - 1;

    private enum State {
        OPEN,
        ENDED,
        BROKEN
    }

    private final Loop loop;
    private final StreamSourceChannel source;
    private final boolean plain;
    private final ByteQueue bytes;
    private @Nullable ByteBuffer lastTaken;
    private @Nullable ByteBuffer bulk;
    private volatile int held;
    private boolean paused;
    private boolean counted;
    private volatile State state = State.OPEN;
    private volatile boolean closing;
    private volatile Runnable listener = () -> {};

    /** Only a plain socket may be read by any thread. TLS keeps state that belongs to the I/O thread. */
    Inlet(Loop loop, StreamSourceChannel source, boolean plain) {
        this.loop = loop;
        this.source = source;
        this.plain = plain;
        this.bytes = new ByteQueue(loop.buffers);
    }

    /** Starts to read. Call it on the I/O thread. */
    public void start() {
        source.getReadSetter().set(_ -> readable());
        source.resumeReads();
    }

    /** From now on the I/O thread runs the listener after each arrival, and at the end. */
    public void listen(Runnable listener) {
        this.listener = listener;
    }

    /** Our side is ending, so the read that meets the peer's end will close the socket, which {@link Link} explains. */
    void expectClose() {
        closing = plain;
    }

    /** True once nothing more will arrive. Bytes may still be waiting, so ask this before {@link #take}. */
    public boolean ended() {
        return state != State.OPEN;
    }

    /** True if the end was not the peer's orderly one. */
    public boolean broken() {
        return state == State.BROKEN;
    }

    /** True if it is open, with nothing to take. */
    public boolean quiet() {
        return held == 0 && !ended();
    }

    /** Up to {@code max} of the oldest bytes, or null if there are none. They last until the next take or release. */
    public synchronized @Nullable ByteBuffer take(long max) {
        release();
        ByteBuffer first = bytes.first();
        lastTaken = first;
        if (first == null) {
            return null;
        }
        int count = (int) Math.min(max, first.remaining());
        ByteBuffer taken = first.slice(first.position(), count);
        first.position(first.position() + count);
        held -= count;
        return taken;
    }

    /**
     * As {@link #take}, for a long body. While bytes come faster than they are used, the taker reads them straight into
     * a larger buffer outside the heap, which it must {@link #giveBack} before it waits for anything.
     */
    public synchronized @Nullable ByteBuffer takeBulk(long max) {
        giveBack();
        if (!plain || !paused || held > 0 || ended()) {
            return take(max);
        }
        lastTaken = null;
        ByteBuffer _ = bytes.first();
        ByteBuffer buffer = loop.bulkBuffers.take();
        bulk = buffer;
        if (readSocket(buffer.limit((int) Math.min(max, buffer.capacity()))) > 0) {
            return buffer.flip();
        }
        giveBack();
        resume();
        return null;
    }

    /** The piece from {@link #takeBulk} has been used. */
    public void giveBack() {
        if (bulk != null) {
            loop.bulkBuffers.give(bulk);
            bulk = null;
        }
    }

    /** Puts back the end of what was taken last. */
    public synchronized void unread(int count) {
        ByteBuffer piece = Objects.requireNonNull(lastTaken);
        piece.position(piece.position() - count);
        held += count;
    }

    /** Copies as a channel does: 0 if nothing has arrived, and -1 after the end. */
    public int read(ByteBuffer into) {
        boolean ended = ended();
        ByteBuffer piece = take(into.remaining());
        if (piece == null) {
            return ended ? -1 : 0;
        }
        int count = piece.remaining();
        into.put(piece);
        release();
        return count;
    }

    /** What was taken has been used. Lets go of its buffer, and goes on watching the peer. */
    public synchronized void release() {
        lastTaken = null;
        if (bytes.first() != null) {
            return;
        }
        uncount();
        if (!paused || ended()) {
            return;
        }
        if (!plain) {
            paused = false;
            loop.execute(source::resumeReads);
        } else if (!read() || room() > 0) {
            // While reads come back full, the taker goes on reading for itself and spares two thread switches.
            resume();
        }
    }

    private void resume() {
        paused = false;
        source.resumeReads();
        if (ended()) {
            loop.execute(() -> listener.run());
        }
    }

    /** Drops what has arrived. Call it on the I/O thread. */
    synchronized void discard() {
        bytes.clear();
        held = 0;
        uncount();
        if (paused && !ended()) {
            paused = false;
            source.resumeReads();
        }
    }

    /** Reads now, in case the I/O thread has yet to hear of something. */
    public void refresh() {
        if (plain) {
            read();
        } else {
            refreshOnLoop();
        }
    }

    /** The same on the I/O thread, which then runs the listener. It waits for that. */
    public void refreshOnLoop() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        boolean running = loop.execute(() -> {
            try {
                fill();
            } finally {
                done.complete(true);
            }
        });
        if (running) {
            done.join();
        }
    }

    /** The socket has closed. Runs on the I/O thread. */
    void closed() {
        synchronized (this) {
            uncount();
            if (state == State.OPEN) {
                state = State.BROKEN;
            }
        }
        listener.run();
    }

    private void readable() {
        if (!closing) {
            fill();
            return;
        }
        source.suspendReads();
        Loop.spawn(() -> {
            synchronized (this) {
                read();
                paused = true;
            }
            loop.execute(() -> listener.run());
        });
    }

    /** Reads, and runs the listener. Call it on the I/O thread. */
    public void fill() {
        synchronized (this) {
            // One read empties a socket, but yields only one TLS record.
            boolean more = read();
            while (more && !plain) {
                more = read();
            }
            if (room() <= 0 || ended()) {
                paused = true;
                source.suspendReads();
            }
        }
        listener.run();
    }

    private synchronized boolean read() {
        int room = room();
        if (room <= 0 || ended()) {
            return false;
        }
        int count;
        if (plain && loop.isCurrent()) {
            count = readSocket(loop.readBuffer.clear().limit(room));
            bytes.add(loop.readBuffer.flip());
        } else {
            ByteBuffer buffer = loop.buffers.take();
            count = readSocket(buffer.limit(room));
            bytes.adopt(buffer.position(0).limit(count));
        }
        held += count;
        if (held > UNCOUNTED && !counted) {
            counted = true;
            loop.memory.takeForReadAhead(CAPACITY);
        }
        return count > 0;
    }

    /** TLS would keep the rest of a record in a buffer of its own, so reading less saves nothing there. */
    private int room() {
        return (counted || !plain || loop.memory.allowsReadAhead() ? CAPACITY : UNCOUNTED) - held;
    }

    private void uncount() {
        if (counted) {
            counted = false;
            loop.memory.giveBack(CAPACITY);
        }
    }

    /** Notes the end, for which it returns 0. */
    private int readSocket(ByteBuffer into) {
        try {
            int count = source.read(into);
            if (count < 0) {
                state = State.ENDED;
            }
            return Math.max(0, count);
        } catch (IOException | IllegalStateException e) {
            state = State.BROKEN;
            return 0;
        }
    }
}
