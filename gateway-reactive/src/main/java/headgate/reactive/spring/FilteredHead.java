package headgate.reactive.spring;

import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.http.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;

/**
 * The head of a request that filters have changed, as the core sees it. Its framing is that of the body which is sent,
 * whatever the filters' fields say.
 *
 * @param length the body's length, or -1 if it has none or an unknown one
 */
record FilteredHead(String method, String target, Protocol protocol, List<Line> lines, long length, boolean hasBody)
        implements RequestHead {
    record Line(String name, String value) {}

    /** Without the fields that frame a body. Spring copies its headers for each pass, and the core makes several. */
    static List<Line> linesOf(HttpHeaders headers) {
        List<Line> lines = new ArrayList<>();
        for (Map.Entry<String, List<String>> field : headers.headerSet()) {
            String name = field.getKey();
            if (!name.equalsIgnoreCase(HttpHeaders.CONTENT_LENGTH)
                    && !name.equalsIgnoreCase(HttpHeaders.TRANSFER_ENCODING)) {
                field.getValue().forEach(value -> lines.add(new Line(name, oneByteAChar(value))));
            }
        }
        return lines;
    }

    @Override
    public boolean streamContinues() {
        return hasBody && protocol == Protocol.HTTP_2;
    }

    @Override
    public void forEach(FieldSink sink) {
        lines.forEach(line -> sink.add(line.name, line.value));
        if (length >= 0) {
            sink.add(HttpHeaders.CONTENT_LENGTH, Long.toString(length));
        } else if (hasBody && protocol != Protocol.HTTP_2) {
            sink.add(HttpHeaders.TRANSFER_ENCODING, "chunked");
        }
    }

    /** Text beyond Latin-1 can only be a filter's own, and goes out as UTF-8. Its low bytes alone might end a line. */
    static String oneByteAChar(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) > 0xFF) {
                return Syntax.bytesOf(value);
            }
        }
        return value;
    }
}
