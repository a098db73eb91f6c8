package headgate.loom;

import headgate.core.http.Fields;
import headgate.core.http.Trailers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSinkChannel;

/**
 * The bytes on their way to a socket or an HTTP/2 stream. One thread at a time adds to them, and never waits unless
 * it asks to: whatever a flush cannot write at once, the I/O thread writes as room appears.
 */
final class Outlet {
    /**
     * Linux tells of room only once a third of the send buffer is free, which may be megabytes. So a wait is cut into
     * this many parts, and each ends with a write, or a slow peer would look stalled.
     */
    static final int LOOKS_PER_TIMEOUT = 8;

    private static final byte[] NOTHING = {};
    private static final int FIRST_SIZE = 384;

    /** Beyond this, one more write is cheaper than a copy. */
    private static final int WORTH_A_WRITE = 8 * 1024;

    private final Loop loop;
    private final StreamSinkChannel sink;
    private final boolean plain;

    private byte[] gathered = NOTHING;
    private int size;

    private final ArrayDeque<ByteBuffer> backlog = new ArrayDeque<>(1);
    private boolean ending;
    private boolean shut;

    /** True while the I/O thread has work to do here. */
    private volatile boolean busy;

    private volatile boolean broken;
    private final AtomicLong written = new AtomicLong();
    private volatile @Nullable Thread waiter;

    /** Only a plain socket may be written by any thread. */
    Outlet(Loop loop, StreamSinkChannel sink, boolean plain) {
        this.loop = loop;
        this.sink = sink;
        this.plain = plain;
    }

    /** Adds text in which each char is one byte. */
    @SuppressWarnings("deprecation") // The method drops each char's high byte, which is what is wanted.
    Outlet add(String text) {
        makeRoom(text.length());
        text.getBytes(0, text.length(), gathered, size);
        size += text.length();
        return this;
    }

    /** Takes the buffer over. */
    Outlet add(ByteBuffer bytes) {
        int count = bytes.remaining();
        if (size == 0 && count >= WORTH_A_WRITE) {
            send(bytes);
        } else {
            makeRoom(count);
            bytes.get(gathered, size, count);
            size += count;
        }
        return this;
    }

    void addField(String name, String value) {
        add(name).add(": ").add(value).add("\r\n");
    }

    void addChunk(ByteBuffer bytes) {
        add(Integer.toHexString(bytes.remaining())).add("\r\n").add(bytes).add("\r\n");
    }

    void addLastChunk(Fields trailers) {
        add("0\r\n");
        Trailers.copy(trailers, this::addField);
        add("\r\n");
    }

    /** True if the adder should flush, and wait for that, before it adds more. */
    boolean full() {
        return busy || broken || size >= WORTH_A_WRITE;
    }

    /** Starts to send all that was added. Returns {@link #drained}. */
    boolean flush() {
        if (size > 0) {
            send(takeGathered());
        }
        return drained();
    }

    /** Sends all that was added, then the end of the stream. */
    synchronized void end() {
        ending = true;
        if (plain && flush()) {
            drain();
        } else {
            enqueue(takeGathered());
        }
    }

    /** Has the I/O thread write and flush, whether or not it has been told of room. */
    synchronized void nudge() {
        busy = true;
        schedule();
    }

    /** True if everything that was flushed has been written. */
    boolean drained() {
        return !busy && !broken;
    }

    boolean broken() {
        return broken;
    }

    /** How many bytes have been written. */
    long progress() {
        return written.get();
    }

    /** Parks until it is drained or broken, the time is up or the thread is unparked. */
    void await(long nanos) {
        waiter = Thread.currentThread();
        if (busy && !broken) {
            LockSupport.parkNanos(this, nanos);
        }
        waiter = null;
        if (busy && !broken) {
            schedule();
        }
    }

    /** The socket or stream has closed. */
    void closed() {
        synchronized (this) {
            broken = true;
            backlog.clear();
        }
        LockSupport.unpark(waiter);
    }

    private void makeRoom(int count) {
        if (gathered.length - size < count) {
            // The slack takes a chunk's end and the last chunk.
            gathered = Arrays.copyOf(gathered, Math.max(size + count + 16, Math.max(FIRST_SIZE, 2 * size)));
        }
    }

    private ByteBuffer takeGathered() {
        ByteBuffer bytes = ByteBuffer.wrap(gathered, 0, size);
        gathered = NOTHING;
        size = 0;
        return bytes;
    }

    private void send(ByteBuffer bytes) {
        if (plain && !busy) {
            try {
                written.addAndGet(sink.write(bytes));
            } catch (IOException e) {
                closed();
            }
        }
        if (bytes.hasRemaining()) {
            enqueue(bytes);
        }
    }

    private synchronized void enqueue(ByteBuffer bytes) {
        if (bytes.hasRemaining() && !broken) {
            backlog.addLast(bytes);
        }
        if (!busy) {
            busy = true;
            schedule();
        }
    }

    private void schedule() {
        if (!loop.execute(this::drain)) {
            closed();
        }
    }

    /** Runs on the I/O thread, unless the socket is plain and nothing is waiting. */
    private void drain() {
        try {
            if (broken || !writeBacklog()) {
                return;
            }
        } catch (IOException | IllegalStateException e) {
            sink.suspendWrites();
            closed();
        }
        LockSupport.unpark(waiter);
    }

    /** Returns false if it must go on later. */
    private synchronized boolean writeBacklog() throws IOException {
        for (ByteBuffer next = backlog.peekFirst(); next != null; next = backlog.peekFirst()) {
            int count = sink.write(next);
            written.addAndGet(count);
            if (!next.hasRemaining()) {
                backlog.removeFirst();
            } else if (count == 0) {
                return awaitRoom();
            }
        }
        if (ending && !shut) {
            shut = true;
            sink.shutdownWrites();
        }
        if (!sink.flush()) {
            return awaitRoom();
        }
        sink.suspendWrites();
        busy = false;
        return true;
    }

    private boolean awaitRoom() {
        sink.getWriteSetter().set(_ -> {
            if (broken) {
                sink.suspendWrites();
            }
            drain();
        });
        sink.resumeWrites();
        return false;
    }
}
