package headgate.reactive.io;

import headgate.core.http.Fields;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import org.jspecify.annotations.Nullable;

/** Frames the body of an outgoing message, and counts what the socket has not yet taken. */
public abstract class Outbox {
    /** Up to this many bytes wait for the loop's next batch of writes. */
    private static final int MAX_DEFERRED = 8 * 1024;

    final Channel channel;
    private final Loop loop;
    private @Nullable Runnable writer;
    private long unsent;
    private long newlySent;

    /** What is unsent has not yet been offered to the peer. */
    private boolean deferred;

    private boolean inBatch;

    Outbox(Loop loop, Channel channel) {
        this.loop = loop;
        this.channel = channel;
    }

    /** Takes over the piece. */
    public abstract void write(ByteBuf piece);

    public abstract void end(@Nullable Fields trailers);

    /** Hands the channel whatever was held to be joined with more. */
    abstract void writeHeld();

    public final void flush() {
        writeHeld();
        deferred = unsent <= MAX_DEFERRED;
        if (!deferred) {
            channel.flush();
        } else if (!inBatch) {
            inBatch = true;
            loop.afterReads(this::flushDeferred);
        }
    }

    private void flushDeferred() {
        inBatch = false;
        // On HTTP/2, the first stream's flush has most often taken the others' bytes too.
        if (unsent > 0) {
            channel.flush();
        }
        deferred &= inBatch;
        if (isBlocked()) {
            wakeWriter();
        }
    }

    /** The writer runs whenever the socket has taken more. */
    public final void writtenBy(@Nullable Runnable writer) {
        this.writer = writer;
    }

    /** After a failed write this stays false, and the writer waits to hear that the connection has closed. */
    public final boolean isDrained() {
        return unsent == 0;
    }

    /** True while the peer holds bytes back. The writer must then wait. */
    public final boolean isBlocked() {
        return !deferred && unsent > 0;
    }

    private void wakeWriter() {
        if (writer != null) {
            writer.run();
        }
    }

    /** The bytes that the socket has taken since this was last asked. */
    public final long takeSent() {
        long sent = newlySent;
        newlySent = 0;
        return sent;
    }

    final void track(ChannelFuture write, int size) {
        unsent += size;
        write.addListener(done -> {
            if (done.isSuccess()) {
                unsent -= size;
                newlySent += size;
                wakeWriter();
            }
        });
    }
}
