package headgate.loom;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.io.AbstractMessageParser;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.message.BasicLineParser;

/** Field lines that HttpCore has parsed. */
final class ParsedFields implements Fields {
    private final Header[] lines;

    ParsedFields(Header[] lines) {
        this.lines = lines;
    }

    /** Reads up to and including the empty line. The buffer bounds the size. */
    static ParsedFields read(SessionInputBuffer in, InputStream stream) throws IOException, HttpException {
        return new ParsedFields(AbstractMessageParser.parseHeaders(in, stream, -1, -1, BasicLineParser.INSTANCE));
    }

    @Override
    public void forEach(FieldSink sink) {
        for (Header line : lines) {
            sink.add(line.getName(), line.getValue());
        }
    }
}
