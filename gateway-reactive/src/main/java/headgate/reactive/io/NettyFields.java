package headgate.reactive.io;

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
public record NettyFields(HttpHeaders headers) implements Fields {
    /** Null if the message is not HTTP/1. */
    public static @Nullable Protocol protocolOf(HttpMessage message) {
        HttpVersion version = message.protocolVersion();
        return version.protocolName().equals("HTTP")
                ? Protocol.ofStartLine(version.majorVersion(), version.minorVersion())
                : null;
    }

    public static @Nullable Fields trailersOf(LastHttpContent last) {
        return last.trailingHeaders().isEmpty() ? null : new NettyFields(last.trailingHeaders());
    }

    public static void copy(HttpHeaders headers, FieldSink sink) {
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
