package headgate.reactive;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Netty's HTTP/1 headers as the core sees them. */
record NettyFields(HttpHeaders headers) implements Fields {
    /** Null if the message is not HTTP/1. */
    static @Nullable Protocol protocolOf(HttpMessage message) {
        HttpVersion version = message.protocolVersion();
        return version.protocolName().equals("HTTP")
                ? Protocol.ofStartLine(version.majorVersion(), version.minorVersion())
                : null;
    }

    static @Nullable Fields trailersOf(LastHttpContent last) {
        return last.trailingHeaders().isEmpty() ? null : new NettyFields(last.trailingHeaders());
    }

    static void copy(HttpHeaders headers, FieldSink sink) {
        for (Iterator<Map.Entry<CharSequence, CharSequence>> lines = headers.iteratorCharSequence();
                lines.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> line = lines.next();
            sink.add(line.getKey().toString(), line.getValue().toString());
        }
    }

    @Override
    public void forEach(FieldSink sink) {
        copy(headers, sink);
    }
}
