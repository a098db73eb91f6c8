package headgate.loom;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.ProtocolVersion;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.http.message.RequestLine;
import org.apache.hc.core5.util.CharArrayBuffer;

/** The bytes of one request head as they were sent, for the few things that Undertow's parser does not keep. */
final class RawHead {
    private static final int VERSION_AND_CRLF = " HTTP/1.1\r\n".length();

    private byte[] bytes = {};
    private int size;
    private int requestLineSize;
    private int lineFeeds;
    private byte previous;
    private boolean bareLineFeed;
    private boolean folded;

    int size() {
        return size;
    }

    /** True once the empty line has come. */
    boolean complete() {
        return size >= 4 && bytes[size - 3] == '\n' && bytes[size - 2] == '\r' && bytes[size - 1] == '\n';
    }

    /**
     * Takes bytes up to the empty line and copies them for Undertow, so that the body and the next request stay behind.
     *
     * @return how many it took, at most {@code max}
     */
    @SuppressWarnings("ByteBufferBackingArray") // An inlet's pieces wrap whole arrays.
    int take(ByteBuffer piece, int max, ByteBuffer copy) {
        byte[] source = piece.array();
        int start = piece.position();
        int limit = start + Math.min(max, Math.min(piece.remaining(), copy.remaining()));
        int end = start;
        while (end < limit) {
            // Near the start, the rest of an empty line may be in an earlier piece, so any line's end is a stop.
            if (source[end++] == '\n' && (end - start < 3 || source[end - 3] == '\n')) {
                break;
            }
        }
        int count = end - start;
        if (bytes.length - size < count) {
            bytes = Arrays.copyOf(bytes, Math.max(size + count, 2 * size));
        }
        piece.get(bytes, size, count);
        int copyStart = copy.position();
        copy.put(bytes, size, count);
        for (int i = 0; i < count; i++) {
            if (bytes[size] == '%' && requestLineSize == 0) {
                // Undertow refuses "?off=10%". What a percent sign means is for the core and the server to say.
                copy.put(copyStart + i, (byte) '_');
            }
            note(bytes[size++]);
        }
        return count;
    }

    private void note(byte next) {
        if (next == '\n') {
            lineFeeds++;
            bareLineFeed |= previous != '\r';
            requestLineSize = requestLineSize == 0 ? size : requestLineSize;
        } else if (isBlank(next)) {
            folded |= previous == '\n';
        }
        previous = next;
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    /** With unescaped characters allowed, Undertow would read a target on past the end of a line with no version. */
    boolean hasBrokenLine() {
        int at = requestLineSize - VERSION_AND_CRLF;
        return bareLineFeed || (requestLineSize > 0 && (at < 0 || bytes[at] != ' '));
    }

    /** Undertow cannot tell "/a?" from "/a", so the target is cut from the line that it has accepted. */
    String target(String method) {
        int start = method.length() + 1;
        return text(start, requestLineSize - VERSION_AND_CRLF);
    }

    /**
     * Undertow reorders fields, respells their names and shortens runs of blanks, which breaks signatures. So they too
     * are cut from the lines that it has accepted, of which none may be folded.
     */
    Fields fields() {
        String[] texts = new String[2 * (lineFeeds - 2)];
        int start = requestLineSize;
        for (int i = 0; i < texts.length; i += 2) {
            int end = find('\n', start, size);
            int colon = find(':', start, end);
            texts[i] = text(start, colon);
            texts[i + 1] = withoutBlanks(colon + 1, end - 1);
            start = end + 1;
        }
        return sink -> {
            for (int i = 0; i < texts.length; i += 2) {
                sink.add(texts[i], texts[i + 1]);
            }
        };
    }

    private int find(char wanted, int start, int end) {
        int at = start;
        while (at < end && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private String withoutBlanks(int start, int end) {
        while (start < end && isBlank(bytes[start])) {
            start++;
        }
        while (start < end && isBlank(bytes[end - 1])) {
            end--;
        }
        return start < end ? text(start, end) : "";
    }

    private String text(int start, int end) {
        return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }

    boolean hasFoldedLine() {
        return folded;
    }

    int lines() {
        return lineFeeds;
    }

    /** Has HttpCore read the whole head. */
    HeadParser.Result reread() {
        InputStream head = new ByteArrayInputStream(bytes, 0, size);
        SessionInputBuffer lines = new SessionInputBufferImpl(size);
        CharArrayBuffer first = new CharArrayBuffer(requestLineSize);
        try {
            lines.readLine(first, head);
            RequestLine line = BasicLineParser.INSTANCE.parseRequestLine(first);
            ProtocolVersion version = line.getProtocolVersion();
            Protocol protocol = Protocol.ofStartLine(version.getMajor(), version.getMinor());
            if (protocol == null) {
                return new HeadParser.Refused(Reason.BAD_REQUEST);
            }
            return new HeadParser.Head(
                    line.getMethod(), target(line.getMethod()), protocol, ParsedFields.read(lines, head));
        } catch (IOException | HttpException e) {
            return new HeadParser.Refused(Reason.BAD_REQUEST);
        }
    }
}
