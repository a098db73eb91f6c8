package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.WireLimits;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.jspecify.annotations.Nullable;

/** The body of a request or a response, without its framing. */
interface Body {
    Fields NO_TRAILERS = _ -> {};

    /** Waits for the next piece, which is never empty. Returns null at the end. */
    @Nullable
    ByteBuffer next() throws Cut;

    /** True once it is known that no piece is left. */
    boolean ended();

    /** Known once it has ended. */
    default Fields trailers() {
        return NO_TRAILERS;
    }

    /** A body whose length was declared. */
    final class Sized implements Body {
        private final Incoming in;
        private long left;

        Sized(Incoming in, long length) {
            this.in = in;
            this.left = length;
        }

        @Override
        public @Nullable ByteBuffer next() throws Cut {
            if (ended()) {
                return null;
            }
            ByteBuffer piece = in.take(left);
            left -= piece.remaining();
            return piece;
        }

        @Override
        public boolean ended() {
            return left == 0;
        }
    }

    /** A body that ends with its connection or stream. */
    final class Unsized implements Body {
        private final Incoming in;
        private final Fields trailers;
        private boolean ended;

        Unsized(Incoming in, Fields trailers) {
            this.in = in;
            this.trailers = trailers;
        }

        @Override
        public @Nullable ByteBuffer next() throws Cut {
            ended = !in.hasMore();
            return ended ? null : in.take(Long.MAX_VALUE);
        }

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public Fields trailers() {
            return trailers;
        }
    }

    /** Decoded by HttpCore in both directions: Undertow 2.4 takes a size that is no number for the last chunk. */
    final class Chunked implements Body {
        private static final Http1Config LIMITS = Http1Config.custom()
                .setMaxHeaderCount(WireLimits.MAX_FIELDS)
                .setMaxLineLength(WireLimits.MAX_RESPONSE_HEAD)
                .build();

        private final Incoming in;
        private final ChunkedInputStream chunks;
        private final Failure whenMalformed;
        private boolean ended;

        Chunked(Incoming in, Failure whenMalformed) {
            this.in = in;
            this.chunks = new ChunkedInputStream(in, Incoming.UNUSED, LIMITS);
            this.whenMalformed = whenMalformed;
        }

        @Override
        public @Nullable ByteBuffer next() throws Cut {
            in.expectChunkLines(WireLimits.MAX_RESPONSE_HEAD);
            try {
                // One byte first, so that no buffer is held while a quiet stream waits.
                int first = chunks.read();
                if (first < 0) {
                    ended = true;
                    return null;
                }
                byte[] piece = new byte[1 + chunks.available()];
                piece[0] = (byte) first;
                chunks.readNBytes(piece, 1, piece.length - 1);
                return ByteBuffer.wrap(piece);
            } catch (Cut cut) {
                throw cut;
            } catch (IOException e) {
                throw new Cut(whenMalformed);
            }
        }

        @Override
        public boolean ended() {
            return ended;
        }

        @Override
        public Fields trailers() {
            return new ParsedFields(chunks.getFooters());
        }
    }
}
