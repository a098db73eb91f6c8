package headgate.loom;

import io.undertow.connector.PooledByteBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSourceChannel;

/**
 * The bytes that have arrived on a socket or an HTTP/2 stream and that nobody has used yet.
 *
 * <p>The I/O thread reads as soon as there is something to read, and stops only at {@link #CAPACITY}. So a request
 * costs no change of interest and no empty read, a peer that leaves is noticed at any time, and a connection that
 * waits holds no buffer. One thread at a time takes the bytes.
 */
final class Inlet {
    static final int CAPACITY = 32 * 1024;

    /** What a piece costs beyond its bytes, so that many tiny ones are bounded too. */
    private static final int PIECE_OVERHEAD = 80;

    private enum State {
        OPEN,
        ENDED,
        BROKEN
    }

    private final Loop loop;
    private final StreamSourceChannel source;
    private final boolean plain;

    private final ArrayDeque<ByteBuffer> pieces = new ArrayDeque<>(2);
    private int held;
    private boolean paused;
    private volatile State state = State.OPEN;
    private volatile boolean closing;

    private volatile @Nullable Thread waiter;
    private Runnable listener = () -> {};

    /** Only a plain socket may be read by any thread. TLS and HTTP/2 keep state that belongs to the I/O thread. */
    Inlet(Loop loop, StreamSourceChannel source, boolean plain) {
        this.loop = loop;
        this.source = source;
        this.plain = plain;
    }

    /** From now on the I/O thread runs the listener after each arrival, and at the end. Call it on that thread. */
    void listen(Runnable listener) {
        this.listener = listener;
        source.getReadSetter().set(_ -> readable());
        source.resumeReads();
    }

    /** Our side is ending, so the read that meets the peer's end will close the socket, which {@link Link} explains. */
    void expectClose() {
        closing = plain;
    }

    /** True once nothing more will arrive. Bytes may still be waiting. */
    boolean ended() {
        return state != State.OPEN;
    }

    /** True if the end was not the peer's orderly one. */
    boolean broken() {
        return state == State.BROKEN;
    }

    /** True if it is open, with nothing to take. */
    synchronized boolean quiet() {
        return pieces.isEmpty() && !ended();
    }

    /** The oldest unused bytes, or null. The caller uses them by moving the position; their array never changes. */
    synchronized @Nullable ByteBuffer peek() {
        while (!pieces.isEmpty() && !pieces.getFirst().hasRemaining()) {
            held -= pieces.removeFirst().capacity() + PIECE_OVERHEAD;
        }
        if (paused && pieces.isEmpty() && !ended()) {
            resume();
        }
        return pieces.peekFirst();
    }

    /** Drops what has arrived. Call it on the I/O thread. */
    synchronized void discard() {
        pieces.clear();
        held = 0;
        if (paused && !ended()) {
            paused = false;
            source.resumeReads();
        }
    }

    /** Parks until something arrives, the time is up or the thread is unparked. Long.MAX_VALUE sets no timer. */
    void await(long nanos) {
        waiter = Thread.currentThread();
        if (quiet()) {
            if (nanos == Long.MAX_VALUE) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, nanos);
            }
        }
        waiter = null;
    }

    void wake() {
        LockSupport.unpark(waiter);
    }

    /** Reads now, in case the I/O thread has yet to hear of something. */
    void refresh() {
        if (plain) {
            synchronized (this) {
                read();
            }
            return;
        }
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

    /** The socket or stream has closed. Runs on the I/O thread. */
    void closed() {
        synchronized (this) {
            if (state == State.OPEN) {
                state = State.BROKEN;
            }
        }
        wake();
        listener.run();
    }

    private void readable() {
        if (!closing) {
            fill();
            return;
        }
        source.suspendReads();
        Calls.spawn(() -> {
            synchronized (this) {
                read();
                paused = true;
            }
            loop.execute(() -> listener.run());
        });
    }

    private void fill() {
        synchronized (this) {
            // One read empties a socket, but yields only one TLS record or HTTP/2 frame.
            boolean more = read();
            while (more && !plain) {
                more = read();
            }
            if (held >= CAPACITY || ended()) {
                paused = true;
                source.suspendReads();
            }
        }
        Thread parked = waiter;
        if (parked != null) {
            loop.handoff.add(() -> LockSupport.unpark(parked));
        }
        listener.run();
    }

    private void resume() {
        if (!plain) {
            paused = false;
            loop.execute(source::resumeReads);
        } else if (!read() || held < CAPACITY) {
            // While reads come back full, the taker goes on reading for itself and spares two thread switches.
            paused = false;
            source.resumeReads();
        }
    }

    private boolean read() {
        if (held >= CAPACITY || ended()) {
            return false;
        }
        try (PooledByteBuffer lease = loop.buffers.allocate()) {
            ByteBuffer buffer = lease.getBuffer();
            int count = source.read(buffer.limit(CAPACITY - held));
            if (count < 0) {
                state = State.ENDED;
            } else if (count > 0) {
                byte[] bytes = new byte[count];
                buffer.get(0, bytes);
                pieces.addLast(ByteBuffer.wrap(bytes));
                held += count + PIECE_OVERHEAD;
            }
            return count > 0;
        } catch (IOException | IllegalStateException e) {
            state = State.BROKEN;
            return false;
        }
    }
}
