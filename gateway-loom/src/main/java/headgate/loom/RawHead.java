package headgate.loom;

import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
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
        for (int i = 0; i < count && requestLineSize == 0; i++) {
            if (bytes[size + i] == '\n') {
                requestLineSize = size + i + 1;
            } else if (bytes[size + i] == '%') {
                // Undertow refuses "?off=10%". What a percent sign means is for the core and the server to say.
                copy.put(copyStart + i, (byte) '_');
            }
        }
        size += count;
        return count;
    }

    /** With unescaped characters allowed, Undertow would read a target on past the end of such a line. */
    boolean lacksVersion() {
        int at = requestLineSize - VERSION_AND_CRLF;
        return requestLineSize > 0 && (at < 0 || bytes[at] != ' ');
    }

    /** Undertow cannot tell "/a?" from "/a", so the target is cut from the line that it has accepted. */
    String target(String method) {
        int start = method.length() + 1;
        return new String(bytes, start, requestLineSize - VERSION_AND_CRLF - start, StandardCharsets.ISO_8859_1);
    }

    boolean hasRunOfBlanks() {
        boolean afterBlank = false;
        for (int i = requestLineSize; i < size; i++) {
            boolean blank = bytes[i] == ' ' || bytes[i] == '\t';
            if (blank && afterBlank) {
                return true;
            }
            afterBlank = blank;
        }
        return false;
    }

    int lines() {
        int lines = 0;
        for (int i = 0; i < size; i++) {
            lines += bytes[i] == '\n' ? 1 : 0;
        }
        return lines;
    }

    /** Has HttpCore read a head whose syntax Undertow has accepted. */
    HeadParser.Result reread() {
        InputStream head = new ByteArrayInputStream(bytes, 0, size);
        SessionInputBuffer lines = new SessionInputBufferImpl(size);
        CharArrayBuffer first = new CharArrayBuffer(requestLineSize);
        try {
            lines.readLine(first, head);
            RequestLine line = BasicLineParser.INSTANCE.parseRequestLine(first);
            boolean old = line.getProtocolVersion().lessEquals(HttpVersion.HTTP_1_0);
            return new HeadParser.Head(
                    line.getMethod(),
                    target(line.getMethod()),
                    old ? Protocol.HTTP_1_0 : Protocol.HTTP_1_1,
                    ParsedFields.read(lines, head));
        } catch (IOException | HttpException e) {
            return new HeadParser.Refused(Reason.BAD_REQUEST);
        }
    }
}
