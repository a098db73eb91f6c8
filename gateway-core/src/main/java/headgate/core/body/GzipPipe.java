package headgate.core.body;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Compresses a body on its way into another pipe. It holds nothing back from a receiver that is waiting. */
public final class GzipPipe implements BodyPipe {
    /** zlib's state, which is outside the heap, and our buffers. */
    public static final int MEMORY = 288 * 1024;

    private interface Work {
        void run() throws IOException;
    }

    private final BodyPipe next;
    private final Gzip gzip;
    private final Runnable onFreed;
    private boolean unflushed;
    private boolean ended;

    /** @param onFreed runs once, when {@link #MEMORY} is no longer held */
    public GzipPipe(BodyPipe next, Runnable onFreed) {
        this.next = next;
        this.onFreed = onFreed;
        try {
            gzip = new Gzip(next);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void onProgress(Runnable wake) {
        next.onProgress(wake);
    }

    @Override
    public boolean hasRoom() {
        return next.hasRoom();
    }

    @Override
    public boolean isFull() {
        return next.isFull();
    }

    @Override
    public void add(ByteBuffer piece) {
        byte[] bytes = new byte[piece.remaining()];
        piece.get(bytes);
        unflushed |= bytes.length > 0;
        whileOpen(() -> gzip.write(bytes));
    }

    @Override
    public void end() {
        whileOpen(gzip::finish);
        next.end();
        free();
    }

    @Override
    public @Nullable ByteBuffer poll() {
        ByteBuffer piece = next.poll();
        if (piece != null || !unflushed) {
            return piece;
        }
        unflushed = false;
        whileOpen(gzip::flush);
        return next.poll();
    }

    @Override
    public boolean isExhausted() {
        return next.isExhausted();
    }

    @Override
    public boolean isBroken() {
        return next.isBroken();
    }

    @Override
    public void close() {
        next.close();
        free();
    }

    private void free() {
        if (!ended) {
            ended = true;
            gzip.free();
            onFreed.run();
        }
    }

    private void whileOpen(Work work) {
        try {
            if (!ended) {
                work.run();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** At the fastest level, since it runs on the threads that serve requests. */
    private static final class Gzip extends GZIPOutputStream {
        Gzip(BodyPipe to) throws IOException {
            super(streamInto(to), PIECE / 4, true);
            def.setLevel(Deflater.BEST_SPEED);
        }

        /** Unlike {@code close}, it writes no ending that would make a cut body look whole. */
        void free() {
            def.end();
        }

        private static OutputStream streamInto(BodyPipe pipe) {
            return new OutputStream() {
                @Override
                public void write(int one) {
                    write(new byte[] {(byte) one}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) {
                    pipe.add(ByteBuffer.wrap(bytes, offset, length));
                }
            };
        }
    }
}
