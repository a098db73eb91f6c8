package headgate.reactive.io;

import headgate.core.http.Fields;
import headgate.core.http.Trailers;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Writes HTTP/1 messages to a client or a server. A head and the small pieces behind it leave in one buffer. */
public final class Http1Outbox extends Outbox {
    /** Up to this size, copying a piece costs less than a write of its own. */
    private static final int SMALL = 4096;

    private static final int CRLF = '\r' << 8 | '\n';

    private final HeadText text;
    private @Nullable ByteBuf gathered;
    private boolean chunked;

    public Http1Outbox(Loop loop, Channel channel) {
        super(loop, channel);
        this.text = loop.headText;
    }

    /** Starts a message with the head that has just been spelled out. The length is a hint, and may be negative. */
    public void begin(HeadText head, boolean chunked, long length) {
        this.chunked = chunked;
        head.endInto(gather(head.size() + (length > 0 && length <= SMALL ? (int) length : 0)));
    }

    @Override
    public void write(ByteBuf piece) {
        int size = piece.readableBytes();
        if (chunked) {
            ByteBuf line = gather(size <= SMALL ? size + 16 : 16);
            line.writeCharSequence(Integer.toHexString(size), StandardCharsets.US_ASCII);
            line.writeShort(CRLF);
        }
        if (size <= SMALL && gathered != null) {
            gather(size).writeBytes(piece);
            piece.release();
        } else {
            writeHeld();
            track(channel.write(piece), size);
        }
        if (chunked) {
            gather(32).writeShort(CRLF);
        }
    }

    @Override
    public void end(@Nullable Fields trailers) {
        if (chunked) {
            text.lastChunk();
            if (trailers != null) {
                Trailers.copy(trailers, text);
            }
            text.endInto(gather(text.size()));
            chunked = false;
        }
    }

    /** Drops what has not been flushed. */
    public void release() {
        writtenBy(null);
        if (gathered != null) {
            gathered.release();
            gathered = null;
        }
    }

    private ByteBuf gather(int room) {
        if (gathered != null && gathered.readableBytes() > 4 * SMALL) {
            writeHeld();
        }
        if (gathered == null) {
            gathered = channel.alloc().ioBuffer(room);
        }
        return gathered;
    }

    @Override
    void writeHeld() {
        ByteBuf buffer = gathered;
        if (buffer != null) {
            gathered = null;
            int size = buffer.readableBytes();
            track(channel.write(buffer), size);
        }
    }
}
