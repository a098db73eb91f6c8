package headgate.reactive.io;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Netty's HTTP/1 headers as the core sees them. */
public record NettyFields(HttpHeaders headers) implements Fields {
    /** The core checks every field. */
    private static final HttpHeadersFactory UNCHECKED =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    /** Null if the message is not HTTP/1. */
    public static @Nullable Protocol protocolOf(HttpMessage message) {
        HttpVersion version = message.protocolVersion();
        return version.protocolName().equals("HTTP")
                ? Protocol.ofStartLine(version.majorVersion(), version.minorVersion())
                : null;
    }

    /** A request's fields as HTTP/1 has them: with a Host, and with no pseudo-headers. */
    public static HttpHeaders ofRequest(Http2Headers from) {
        HttpHeaders headers = UNCHECKED.newHeaders();
        CharSequence authority = from.authority();
        if (authority != null) {
            headers.add(HttpHeaderNames.HOST, authority.toString());
        }
        for (Map.Entry<CharSequence, CharSequence> line : from) {
            CharSequence name = line.getKey();
            boolean repeatsAuthority = HttpHeaderNames.HOST.contentEquals(name)
                    && AsciiString.contentEqualsIgnoreCase(authority, line.getValue());
            if (!repeatsAuthority && !Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(name)) {
                headers.add(name, line.getValue());
            }
        }
        return headers;
    }

    /** A response's fields, or trailers, without pseudo-headers. Nothing is copied. */
    public static Fields viewOf(Http2Headers headers) {
        return sink -> {
            for (Map.Entry<CharSequence, CharSequence> line : headers) {
                if (!Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(line.getKey())) {
                    sink.add(line.getKey().toString(), line.getValue().toString());
                }
            }
        };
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
