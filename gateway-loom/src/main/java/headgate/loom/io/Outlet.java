package headgate.loom.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.xnio.channels.StreamSinkChannel;

/**
 * The bytes on their way to a socket. Adding never waits: whatever a flush cannot write at once, the I/O thread writes
 * as room appears. The adder bounds it, by adding no more until it is {@link #drained}.
 */
public final class Outlet {
    /** Beyond this, one more write is cheaper than gathering on. */
    private static final int WORTH_A_WRITE = 8 * 1024;

    private static final int SWEEPS_PER_SECOND = 10;

    private final Loop loop;
    private final StreamSinkChannel sink;
    private final boolean plain;
    private final ByteQueue bytes;
    private int unflushed;
    private boolean flushDue;
    private boolean ending;
    private boolean shut;
    private volatile boolean awaitsRoom;
    private int sweepsWithoutProgress;

    /** True while the I/O thread has work to do here. */
    private volatile boolean busy;

    private volatile boolean broken;
    private volatile long written;
    private volatile Runnable listener = () -> {};

    /** Only a plain socket may be written by any thread. */
    Outlet(Loop loop, StreamSinkChannel sink, boolean plain) {
        this.loop = loop;
        this.sink = sink;
        this.plain = plain;
        this.bytes = new ByteQueue(loop.buffers);
    }

    /** From now on the I/O thread runs the listener whenever what a flush left has moved, or has been held up. */
    public void listen(Runnable listener) {
        this.listener = listener;
    }

    /** Adds text in which each char is one byte. */
    public synchronized Outlet add(String text) {
        unflushed += text.length();
        bytes.gather(text);
        return this;
    }

    public synchronized Outlet add(ByteBuffer piece) {
        if (piece.isDirect() && piece.remaining() > WORTH_A_WRITE && plain && drained()) {
            writeThrough(piece);
        }
        unflushed += piece.remaining();
        bytes.gather(piece);
        return this;
    }

    /** Spares a copy. The last byte is left for a flush, so that no message is whole before its sender says so. */
    private synchronized void writeThrough(ByteBuffer piece) {
        int limit = piece.limit();
        try {
            written += sink.write(bytes.allAnd(piece.limit(limit - 1)));
            ByteBuffer _ = bytes.first();
            unflushed = 0;
        } catch (IOException | IllegalStateException e) {
            broken = true;
        }
        if (piece.hasRemaining()) {
            // The socket is full, and the next write or flush must find that out.
            unflushed = WORTH_A_WRITE;
        }
        piece.limit(limit);
    }

    public synchronized void addField(String name, String value) {
        unflushed += name.length() + value.length() + ": \r\n".length();
        bytes.gatherField(name, value);
    }

    /** Flushes if enough has been gathered. Returns {@link #drained}. */
    public synchronized boolean flushIfFull() {
        return unflushed < WORTH_A_WRITE ? drained() : flush();
    }

    /** Starts to send all that was added. Returns {@link #drained}. */
    public synchronized boolean flush() {
        boolean wanted = unflushed > 0 || (ending && !shut);
        unflushed = 0;
        if (broken) {
            bytes.clear();
        } else if (wanted && !busy) {
            if (plain || loop.isCurrent()) {
                write();
            } else {
                busy = true;
                broken = !loop.execute(this::resume);
            }
        }
        return drained();
    }

    /** For a socket that calls share: the I/O thread flushes in its next turn, with what the others add until then. */
    public synchronized void flushSoon() {
        if (!flushIfFull() || unflushed == 0 || flushDue) {
            return;
        }
        flushDue = loop.execute(this::flushAsDue);
    }

    /**
     * As {@link #flush}, for the end of a message. Where calls run in rounds, the I/O thread writes a small one after
     * the round: writes made in a row find their receivers awake.
     */
    public boolean flushWithRound() {
        if (!plain || !loop.runsInRounds()) {
            return flush();
        }
        flushSoon();
        return drained();
    }

    private synchronized void flushAsDue() {
        flushDue = false;
        flush();
    }

    /** Sends all that was added, then the end of the stream. */
    public synchronized void end() {
        ending = true;
        flush();
    }

    /** True if everything that was flushed has been written. */
    public boolean drained() {
        return !busy && !broken;
    }

    /** True while the peer holds bytes back. Bytes that only wait for the I/O thread do not count. */
    public boolean blocked() {
        return awaitsRoom && !broken;
    }

    public boolean broken() {
        return broken;
    }

    /** How many bytes have been written. */
    public long written() {
        return written;
    }

    /**
     * Linux tells of room only once a third of the send buffer is free, which may be megabytes. So a write is tried
     * now and then, or a slow peer would look stalled.
     */
    void sweep() {
        if (busy && !broken) {
            sweepsWithoutProgress++;
            if (sweepsWithoutProgress < SWEEPS_PER_SECOND || sweepsWithoutProgress % SWEEPS_PER_SECOND == 0) {
                resume();
            }
        }
    }

    /** The socket has closed. */
    void closed() {
        synchronized (this) {
            broken = true;
            bytes.clear();
        }
        listener.run();
    }

    private void resume() {
        long before = written;
        boolean wasBlocked = awaitsRoom;
        synchronized (this) {
            write();
        }
        if (written != before || !busy || !wasBlocked) {
            sweepsWithoutProgress = 0;
            listener.run();
        }
    }

    private void write() {
        try {
            busy = !broken && !writeAll();
        } catch (IOException | IllegalStateException e) {
            broken = true;
            busy = false;
            bytes.clear();
        }
        if (busy == awaitsRoom) {
            return;
        }
        awaitsRoom = busy;
        if (awaitsRoom) {
            sink.getWriteSetter().set(_ -> resume());
            sink.resumeWrites();
        } else {
            sink.suspendWrites();
        }
    }

    /** Returns false if the socket has no more room. */
    private synchronized boolean writeAll() throws IOException {
        for (ByteBuffer first = bytes.first(); first != null; first = bytes.first()) {
            long count = plain && first.limit() == first.capacity() ? sink.write(bytes.all()) : sink.write(first);
            if (count == 0) {
                return false;
            }
            written += count;
        }
        if (ending && !shut) {
            shut = true;
            sink.shutdownWrites();
        }
        return sink.flush();
    }
}
