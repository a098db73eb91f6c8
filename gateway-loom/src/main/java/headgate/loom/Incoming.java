package headgate.loom;

import headgate.core.call.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.impl.BasicHttpTransportMetrics;
import org.apache.hc.core5.http.io.HttpTransportMetrics;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.util.CharArrayBuffer;

/** An inlet as a blocking source of lines and bytes, which is how HttpCore's parsers want it. */
final class Incoming implements SessionInputBuffer {
    /** HttpCore passes a stream to every read. This class has its own source, and ignores it. */
    static final InputStream UNUSED = InputStream.nullInputStream();

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** What to do when there is nothing to read. */
    interface Patience {
        /** Waits on the inlet for a while, or gives up. */
        void await() throws Cut;
    }

    private final Inlet inlet;
    private final Patience patience;
    private final Failure whenClosed;
    private ByteBuffer current = NOTHING;
    private int lineBudget;
    private boolean chunkLines;
    private boolean begun;

    Incoming(Inlet inlet, Patience patience, Failure whenClosed) {
        this.inlet = inlet;
        this.patience = patience;
        this.whenClosed = whenClosed;
    }

    /** Allows this many bytes of a head's lines. */
    void expectHead(int bytes) {
        lineBudget = bytes;
        chunkLines = false;
    }

    /** Allows this many bytes of chunk sizes and trailers. */
    void expectChunkLines(int bytes) {
        lineBudget = bytes;
        chunkLines = true;
    }

    /** True once a byte has arrived. */
    boolean begun() {
        return begun;
    }

    /** Waits for at least one byte and takes at most {@code max}. The end of input is a failure. */
    ByteBuffer take(long max) throws Cut {
        require();
        int count = (int) Math.min(max, current.remaining());
        ByteBuffer taken = current.slice(current.position(), count);
        current.position(current.position() + count);
        return taken;
    }

    /** Waits for a byte. Returns false at an orderly end of input. */
    boolean hasMore() throws Cut {
        while (!current.hasRemaining()) {
            current = NOTHING;
            // Read first: bytes that arrive just before the end must not be missed.
            boolean ended = inlet.ended();
            ByteBuffer next = inlet.peek();
            if (next != null) {
                current = next;
                begun = true;
            } else if (!ended) {
                patience.await();
            } else if (inlet.broken()) {
                throw new Cut(whenClosed);
            } else {
                return false;
            }
        }
        return true;
    }

    /** The message is over. Lets the inlet drop what was used, and go on watching the peer. */
    void release() {
        current = NOTHING;
        inlet.peek();
    }

    private void require() throws Cut {
        if (!hasMore()) {
            throw new Cut(whenClosed);
        }
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // An inlet's pieces wrap whole arrays.
    public int readLine(CharArrayBuffer line, InputStream unused) throws IOException {
        boolean whole = false;
        while (!whole) {
            require();
            byte[] bytes = current.array();
            int start = current.position();
            int limit = current.limit();
            int end = start;
            while (end < limit && bytes[end] != '\n') {
                end++;
            }
            whole = end < limit;
            current.position(whole ? end + 1 : end);
            lineBudget -= current.position() - start;
            if (lineBudget < 0) {
                throw new MessageConstraintException("Too many bytes outside the body");
            }
            line.append(bytes, start, end - start);
        }
        boolean crlf = !line.isEmpty() && line.charAt(line.length() - 1) == '\r';
        if (crlf) {
            line.setLength(line.length() - 1);
        }
        if (chunkLines && !(crlf && isPlainChunkLine(line))) {
            throw new MalformedChunkCodingException("A chunk's line can be read in two ways");
        }
        return line.length();
    }

    /** HttpCore 5.4 lets a sign or a blank precede a chunk's size, and a lone CR stand in its extension. */
    private static boolean isPlainChunkLine(CharArrayBuffer line) {
        return line.isEmpty() || ("+- \t".indexOf(line.charAt(0)) < 0 && line.indexOf('\r') < 0);
    }

    @Override
    public int read(InputStream unused) throws Cut {
        require();
        return current.get() & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int max, InputStream unused) throws Cut {
        require();
        int count = Math.min(max, current.remaining());
        current.get(into, offset, count);
        return count;
    }

    @Override
    public int read(byte[] into, InputStream unused) throws Cut {
        return read(into, 0, into.length, unused);
    }

    @Override
    public int length() {
        return current.remaining();
    }

    @Override
    public int capacity() {
        return Inlet.CAPACITY;
    }

    @Override
    public int available() {
        return capacity() - length();
    }

    @Override
    public HttpTransportMetrics getMetrics() {
        return new BasicHttpTransportMetrics();
    }
}
