package headgate.loom.client;

import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.http.Syntax;
import headgate.loom.io.FieldList;
import headgate.loom.io.HeadReader;
import org.apache.hc.core5.http.ParseException;
import org.jspecify.annotations.Nullable;

/** A request's head with its target and fields as they were sent, which Undertow's parsers do not keep. */
public record SentHead(String method, String target, Protocol protocol, FieldList fields, boolean streamContinues)
        implements RequestHead {
    /** The core judges the method and the target. */
    static SentHead parse(HeadReader read) throws ParseException {
        String line = read.startLine();
        int first = line.indexOf(' ');
        int second = line.indexOf(' ', first + 1);
        Protocol protocol = HeadReader.version(line, second + 1, line.length());
        if (first <= 0 || second <= first + 1 || protocol == null) {
            throw new ParseException("Not a request line of HTTP/1");
        }
        return new SentHead(
                line.substring(0, first), line.substring(first + 1, second), protocol, read.fields(), false);
    }

    @Override
    public @Nullable String first(String name) {
        return fields.first(name);
    }

    @Override
    public void forEach(FieldSink sink) {
        fields.forEach(sink);
    }

    /** The body's declared length, or -1. The core refuses a request that declares it unclearly. */
    public long length() {
        String declared = fields.first("Content-Length");
        return declared == null ? -1 : Syntax.contentLength(declared);
    }
}
