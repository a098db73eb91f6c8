package headgate.loom.io;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.WireLimits;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.hc.core5.http.ParseException;
import org.jspecify.annotations.Nullable;

/**
 * Takes an HTTP/1 body from an inlet, without its framing, and leaves what follows. It never waits.
 *
 * <p>Chunks are decoded here because both libraries accept lines that another parser reads differently: Undertow 2.4
 * takes a size that is no number for the last chunk, and HttpCore 5.4 allows a sign and a lone LF.
 */
public final class BodyReader {
    private enum Place {
        SIZE,
        AFTER_SIZE,
        EXTENSION,
        SIZE_LF,
        DATA,
        DATA_CR,
        DATA_LF,
        TRAILERS,
        END
    }

    private final Inlet inlet;
    private final Framing framing;
    private final Failure whenMalformed;
    private final Failure whenCut;
    private volatile Place place;
    private long left;
    private int lineSize;
    private @Nullable HeadReader trailers;

    public BodyReader(Inlet inlet, Framing framing, long length, Failure whenMalformed, Failure whenCut) {
        this.inlet = inlet;
        this.framing = framing;
        this.whenMalformed = whenMalformed;
        this.whenCut = whenCut;
        this.left = framing == Framing.LENGTH ? length : framing == Framing.UNTIL_CLOSE ? Long.MAX_VALUE : 0;
        this.place = framing == Framing.CHUNKED ? Place.SIZE : left > 0 ? Place.DATA : Place.END;
    }

    /** The next bytes, as {@link Inlet#take} gives them. Null if none have arrived, or the body has ended. */
    public @Nullable ByteBuffer take(int max) throws TransferException {
        return take(max, false);
    }

    /** The same, as {@link Inlet#takeBulk} gives them. */
    public @Nullable ByteBuffer takeBulk() throws TransferException {
        return take(Long.MAX_VALUE, left > Inlet.CAPACITY / 2);
    }

    private @Nullable ByteBuffer take(long max, boolean bulk) throws TransferException {
        boolean inputEnded = inlet.ended();
        readFraming();
        ByteBuffer piece = null;
        if (place == Place.DATA) {
            piece = bulk ? inlet.takeBulk(left) : inlet.take(Math.min(left, max));
        }
        if (piece != null) {
            left -= piece.remaining();
            if (left == 0) {
                place = framing == Framing.CHUNKED ? Place.DATA_CR : Place.END;
            }
        } else if (inputEnded && !ended()) {
            if (framing != Framing.UNTIL_CLOSE || inlet.broken()) {
                throw new TransferException(whenCut);
            }
            place = Place.END;
        }
        return piece;
    }

    /** True once the last byte has been taken. */
    public boolean ended() {
        return place == Place.END;
    }

    /** About how much memory its trailers hold. */
    public long memory() {
        return trailers == null ? 0 : trailers.memory();
    }

    public Fields trailers() {
        return trailers == null ? FieldList.NONE : trailers.fields();
    }

    private void readFraming() throws TransferException {
        for (ByteBuffer piece; isWithinLine() && (piece = inlet.take(Inlet.CAPACITY)) != null; ) {
            while (isWithinLine() && piece.hasRemaining()) {
                place = after(piece.get());
            }
            inlet.unread(piece.remaining());
        }
        if (place == Place.TRAILERS) {
            readTrailers();
        }
    }

    private boolean isWithinLine() {
        return place != Place.DATA && place != Place.TRAILERS && place != Place.END;
    }

    private Place after(byte next) throws TransferException {
        require(++lineSize <= WireLimits.MAX_RESPONSE_HEAD);
        return switch (place) {
            case SIZE -> {
                if (HexFormat.isHexDigit(next)) {
                    require(left <= Long.MAX_VALUE >> 4);
                    left = left << 4 | HexFormat.fromHexDigit(next);
                    yield Place.SIZE;
                }
                require(lineSize > 1);
                yield afterSize(next);
            }
            case AFTER_SIZE -> afterSize(next);
            case EXTENSION -> {
                require(next != '\n');
                yield next == '\r' ? Place.SIZE_LF : Place.EXTENSION;
            }
            case SIZE_LF -> {
                require(next == '\n');
                yield left > 0 ? Place.DATA : Place.TRAILERS;
            }
            case DATA_CR -> {
                require(next == '\r');
                yield Place.DATA_LF;
            }
            case DATA_LF -> {
                require(next == '\n');
                lineSize = 0;
                yield Place.SIZE;
            }
            case DATA, TRAILERS, END -> throw new IllegalStateException("Not within a chunk's line");
        };
    }

    private Place afterSize(byte next) throws TransferException {
        return switch (next) {
            case ' ', '\t' -> Place.AFTER_SIZE;
            case ';' -> Place.EXTENSION;
            case '\r' -> Place.SIZE_LF;
            default -> throw new TransferException(whenMalformed);
        };
    }

    private void readTrailers() throws TransferException {
        if (trailers == null) {
            trailers = new HeadReader(HeadReader.Kind.TRAILERS);
        }
        try {
            if (trailers.read(inlet, WireLimits.MAX_RESPONSE_HEAD)) {
                place = Place.END;
            } else {
                require(trailers.size() < WireLimits.MAX_RESPONSE_HEAD);
            }
        } catch (ParseException e) {
            throw new TransferException(whenMalformed);
        }
    }

    private void require(boolean condition) throws TransferException {
        if (!condition) {
            throw new TransferException(whenMalformed);
        }
    }
}
