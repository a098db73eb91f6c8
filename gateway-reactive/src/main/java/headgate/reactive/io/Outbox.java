package headgate.reactive.io;

import headgate.core.http.Fields;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import org.jspecify.annotations.Nullable;

/** Frames the body of an outgoing message, and counts what the socket has not yet taken. */
public abstract class Outbox {
    private @Nullable Runnable writer;
    private long unsent;
    private long newlySent;

    /** Takes over the piece. */
    public abstract void write(ByteBuf piece);

    public abstract void end(@Nullable Fields trailers);

    public abstract void flush();

    /** The writer runs whenever the socket has taken more. */
    public final void writtenBy(@Nullable Runnable writer) {
        this.writer = writer;
    }

    /** After a failed write this stays false, and the writer waits to hear that the connection has closed. */
    public final boolean isDrained() {
        return unsent == 0;
    }

    /** True while the peer holds bytes back. The writer must then wait. */
    public boolean isBlocked() {
        return unsent > 0;
    }

    final long unsent() {
        return unsent;
    }

    final void wakeWriter() {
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
