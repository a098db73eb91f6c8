package headgate.loom.io;

import headgate.core.http.Protocol;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.util.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the lines of one HTTP/1 head, or of trailers, up to the empty line. It leaves what follows in the inlet.
 * The core judges the names and values.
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

    /** The start of a line whose end has yet to come. */
    private @Nullable ByteArrayBuffer partial;

    /** The last field's value, while further lines continue it. */
    private @Nullable StringBuilder folded;

    private @Nullable String startLine;
    private @Nullable String name;
    private String value = "";
    private int size;
    private int lines;

    public HeadReader(Kind kind) {
        this.kind = kind;
    }

    /** Returns true once the empty line has come. It takes at most {@code maxSize} bytes in all. */
    @SuppressWarnings("ByteBufferBackingArray") // What take gives is on the heap.
    public boolean read(Inlet inlet, int maxSize) throws ParseException {
        for (ByteBuffer piece; size < maxSize && (piece = inlet.take(maxSize - size)) != null; ) {
            byte[] bytes = piece.array();
            int start = piece.arrayOffset();
            int limit = start + piece.limit();
            size += piece.limit();
            for (int end; (end = indexOf('\n', bytes, start, limit)) < limit; start = end + 1) {
                if (partial == null ? endLine(bytes, start, end) : endPartial(keep(bytes, start, end))) {
                    inlet.unread(limit - end - 1);
                    inlet.release();
                    size -= limit - end - 1;
                    return true;
                }
            }
            if (start < limit) {
                keep(bytes, start, limit);
            }
        }
        return false;
    }

    /** The protocol that this part of a start line names, or null if that is not HTTP/1. */
    public static @Nullable Protocol version(String line, int start, int end) {
        int minor = end - start == "HTTP/1.1".length() && line.startsWith("HTTP/1.", start)
                ? line.charAt(end - 1) - '0'
                : -1;
        return minor < 0 || minor > 9 ? null : Protocol.ofStartLine(1, minor);
    }

    /** How many bytes have been taken. */
    public int size() {
        return size;
    }

    /** About how much memory it holds. */
    public long memory() {
        return (long) size
                + (partial == null ? 0 : partial.capacity())
                + (folded == null ? 0 : folded.capacity())
                + (long) LINE_OVERHEAD * lines;
    }

    /** The first byte that is not of an empty line, or -1. */
    public int firstByte() {
        return startLine != null ? startLine.charAt(0) : partial != null ? partial.byteAt(0) & 0xff : -1;
    }

    public String startLine() {
        return startLine == null ? "" : startLine;
    }

    public FieldList fields() {
        return fields;
    }

    private ByteArrayBuffer keep(byte[] bytes, int start, int end) {
        if (partial == null) {
            partial = new ByteArrayBuffer(end - start);
        }
        partial.append(bytes, start, end - start);
        return partial;
    }

    private boolean endPartial(ByteArrayBuffer line) throws ParseException {
        partial = null;
        return endLine(line.array(), 0, line.length());
    }

    private boolean endLine(byte[] bytes, int start, int feed) throws ParseException {
        boolean beforeStart = startLine == null && kind != Kind.TRAILERS;
        int end = feed > start && bytes[feed - 1] == '\r' ? feed - 1 : feed;
        if (end == feed && kind != Kind.RESPONSE && !(beforeStart && end == start)) {
            throw new ParseException("A line ends without CR");
        }
        if (end == start) {
            endField();
            return !beforeStart;
        }
        if (beforeStart) {
            startLine = new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
        } else if (!isBlank(bytes[start])) {
            endField();
            beginField(bytes, start, end);
        } else if (name != null) {
            fold(trimmed(bytes, start, end));
        } else {
            throw new ParseException("The first field line starts with a blank");
        }
        return false;
    }

    private void beginField(byte[] bytes, int start, int end) throws ParseException {
        int colon = indexOf(':', bytes, start, end);
        if (colon == start || colon == end || (kind != Kind.RESPONSE && isBlank(bytes[colon - 1]))) {
            throw new ParseException("Not a field line");
        }
        name = isBlank(bytes[colon - 1]) ? trimmed(bytes, start, colon) : FieldNames.of(bytes, start, colon);
        value = trimmed(bytes, colon + 1, end);
        lines++;
    }

    private void fold(String more) {
        if (folded == null) {
            folded = new StringBuilder(value);
        }
        folded.append(folded.isEmpty() || more.isEmpty() ? "" : " ").append(more);
    }

    private void endField() {
        if (name != null) {
            fields.add(name, folded == null ? value : folded.toString());
            name = null;
            folded = null;
        }
    }

    /** Returns {@code end} if there is none. */
    private static int indexOf(char wanted, byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private static String trimmed(byte[] bytes, int start, int end) {
        int from = start;
        int to = end;
        while (from < to && isBlank(bytes[from])) {
            from++;
        }
        while (from < to && isBlank(bytes[to - 1])) {
            to--;
        }
        return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }
}
