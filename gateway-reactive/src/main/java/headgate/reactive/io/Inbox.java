package headgate.reactive.io;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The part of a body that has arrived and is not yet passed on. While it holds any, its source is paused. */
public final class Inbox {
    /** Where the bytes come from. */
    public interface Source {
        void pause(boolean paused);

        /** How many bytes may be held without pausing. Asked only while the reader is behind. */
        default int allowance() {
            return 0;
        }
    }

    /** A client's pace is measured in whole pieces, so they stay well below the least that it must move. */
    public static final int MAX_PIECE = 16 * 1024;

    /** A tiny piece can pin a whole read buffer, so pieces are bounded as well as bytes. */
    private static final int MAX_PIECES = 256;

    private static final int MIN_COPY = 4096;

    private final Source source;
    private final ArrayDeque<ByteBuf> pieces = new ArrayDeque<>(2);
    private @Nullable Runnable reader;
    private @Nullable Fields trailers;
    private @Nullable Failure failure;
    private long bytes;
    private boolean hadBytes;
    private boolean ended;
    private boolean paused;
    private boolean discarding;

    public Inbox(Source source) {
        this.source = source;
    }

    /** A body that is whole from the start. */
    public static Inbox of(ByteBuf body) {
        Inbox inbox = new Inbox(_ -> {});
        inbox.add(body);
        inbox.end(null);
        return inbox;
    }

    /** Takes over the piece. The reader hears of it at the next {@link #deliver}. */
    public void add(ByteBuf piece) {
        hadBytes |= piece.isReadable();
        if (discarding || !piece.isReadable()) {
            piece.release();
            return;
        }
        bytes += piece.readableBytes();
        pieces.addLast(piece);
    }

    /** For a source that cannot stop at once: small pieces are joined. Not to be mixed with {@link #add}. */
    public void addCopy(ByteBuf piece) {
        int size = piece.readableBytes();
        ByteBuf last = pieces.peekLast();
        if (discarding) {
            hadBytes |= size > 0;
        } else if (last != null && last.writableBytes() >= size) {
            last.writeBytes(piece);
            bytes += size;
        } else if (size > 0) {
            add(piece.alloc().ioBuffer(Math.max(size, MIN_COPY)).writeBytes(piece));
        }
    }

    public void end(@Nullable Fields trailers) {
        this.trailers = trailers;
        ended = true;
    }

    /** The body will never be whole, unless it already is. */
    public void fail(Failure cause) {
        if (!ended && failure == null) {
            failure = cause;
        }
    }

    /** Tells the reader of what has arrived. */
    public void deliver() {
        if (reader != null) {
            reader.run();
        }
        regulate();
    }

    public void readBy(@Nullable Runnable reader) {
        this.reader = reader;
    }

    /** The caller owns the piece, and calls {@link #regulate} when it has taken what it can. */
    @Nullable
    public ByteBuf poll() {
        ByteBuf piece = pieces.pollFirst();
        if (piece != null) {
            bytes -= piece.readableBytes();
        }
        return piece;
    }

    /** Pauses or resumes the source. One whose body has ended reads on, to notice its peer leaving. */
    public void regulate() {
        boolean full = !ended && bytes > 0 && (pieces.size() > MAX_PIECES || bytes > source.allowance());
        if (full != paused) {
            paused = full;
            source.pause(full);
        }
    }

    /** Drops what is held and all that follows. */
    public void discard() {
        discarding = true;
        reader = null;
        for (ByteBuf piece = poll(); piece != null; piece = poll()) {
            piece.release();
        }
        regulate();
    }

    public boolean isPaused() {
        return paused;
    }

    /** The bytes that are held. */
    public long size() {
        return bytes;
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    /** True if the body has ended without a byte. */
    public boolean wasEmpty() {
        return ended && !hadBytes;
    }

    /** True once the body's last byte has arrived. */
    public boolean hasEnded() {
        return ended;
    }

    /** True once the body's last byte has been taken. */
    public boolean isExhausted() {
        return ended && bytes == 0;
    }

    @Nullable
    public Fields trailers() {
        return trailers;
    }

    @Nullable
    public Failure failure() {
        return failure;
    }
}
