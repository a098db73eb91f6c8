package headgate.loom.io;

import java.nio.ByteBuffer;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.util.CharArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the lines of one HTTP/1 head, or of trailers, up to the empty line. It leaves what follows in the inlet.
 * HttpCore parses each line, and the core judges the names and values.
 */
public final class HeadReader {
    /** A request's lines end in CRLF, and no blank precedes a colon. A response may do otherwise (RFC 9112). */
    public enum Kind {
        REQUEST,
        RESPONSE,
        TRAILERS
    }

    /** Two strings and their place in the list. */
    private static final int LINE_OVERHEAD = 96;

    private final Kind kind;
    private final FieldList fields = new FieldList();
    private final CharArrayBuffer line = new CharArrayBuffer(64);

    /** The last field, which the next line may continue. */
    private final CharArrayBuffer field = new CharArrayBuffer(64);

    private @Nullable CharArrayBuffer startLine;
    private int size;
    private int lines;

    public HeadReader(Kind kind) {
        this.kind = kind;
    }

    /** Returns true once the empty line has come. It takes at most {@code maxSize} bytes in all. */
    @SuppressWarnings("ByteBufferBackingArray") // An inlet's bytes are on the heap.
    public boolean read(Inlet inlet, int maxSize) throws ParseException {
        for (ByteBuffer piece; size < maxSize && (piece = inlet.take(maxSize - size)) != null; ) {
            byte[] bytes = piece.array();
            int start = piece.arrayOffset();
            int limit = start + piece.limit();
            size += piece.limit();
            for (int end = start; end < limit; end++) {
                if (bytes[end] == '\n') {
                    line.append(bytes, start, end - start);
                    start = end + 1;
                    if (endLine()) {
                        inlet.unread(limit - start);
                        inlet.release();
                        size -= limit - start;
                        return true;
                    }
                }
            }
            line.append(bytes, start, limit - start);
        }
        return false;
    }

    /** How many bytes have been taken. */
    public int size() {
        return size;
    }

    /** About how much memory it holds. */
    public long memory() {
        return size + 2L * (line.capacity() + field.capacity()) + (long) LINE_OVERHEAD * lines;
    }

    /** The start line, or as much of it as has come. It is empty while only empty lines have. */
    public CharArrayBuffer startLine() {
        return startLine == null ? line : startLine;
    }

    public boolean hasStartLine() {
        return startLine != null;
    }

    public FieldList fields() {
        return fields;
    }

    private boolean endLine() throws ParseException {
        boolean beforeStart = startLine == null && kind != Kind.TRAILERS;
        if (!line.isEmpty() && line.charAt(line.length() - 1) == '\r') {
            line.setLength(line.length() - 1);
        } else if (kind != Kind.RESPONSE && !(beforeStart && line.isEmpty())) {
            throw new ParseException("A line ends without CR");
        }
        if (line.isEmpty()) {
            endField();
            return !beforeStart;
        }
        if (beforeStart) {
            startLine = new CharArrayBuffer(line.length());
            startLine.append(line);
        } else if (!isBlank(line.charAt(0))) {
            endField();
            field.append(line);
        } else if (!field.isEmpty()) {
            field.append(' ');
            field.append(line.substringTrimmed(0, line.length()));
        } else {
            throw new ParseException("The first field line starts with a blank");
        }
        line.clear();
        return false;
    }

    private void endField() throws ParseException {
        if (field.isEmpty()) {
            return;
        }
        Header parsed = BasicLineParser.INSTANCE.parseHeader(field);
        fields.add(parsed.getName(), parsed.getValue());
        field.clear();
        lines++;
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t';
    }
}
