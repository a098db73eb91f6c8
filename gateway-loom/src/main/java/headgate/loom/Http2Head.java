package headgate.loom;

import headgate.core.http.Fields;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 request's head, with its pseudo-fields taken out.
 *
 * @param size about as many bytes as HTTP/1.1 would take for it
 */
record Http2Head(String method, String target, Fields fields, boolean streamContinues, int size) {
    private static final List<HttpString> OF_CONNECTIONS =
            List.of(Headers.CONNECTION, Headers.KEEP_ALIVE, Headers.TRANSFER_ENCODING, Headers.UPGRADE);

    /** Returns null for a malformed request (RFC 9113, sections 8.2.2 and 8.3.1). */
    static @Nullable Http2Head of(HeaderMap received, boolean streamContinues) {
        String method = only(received, Http2Channel.METHOD);
        String authority = only(received, Http2Channel.AUTHORITY);
        String target = "CONNECT".equals(method) ? authority : only(received, Http2Channel.PATH);
        if (method == null
                || target == null
                || (only(received, Http2Channel.SCHEME) == null && !method.equals("CONNECT"))
                || received.count(Http2Channel.AUTHORITY) > 1
                || OF_CONNECTIONS.stream().anyMatch(received::contains)) {
            return null;
        }
        // A copy, since Undertow adds the trailers to its own map.
        HeaderMap fields = new HeaderMap();
        int size = 0;
        for (HeaderValues values : received) {
            HttpString name = values.getHeaderName();
            for (String value : values) {
                size += name.length() + value.length() + ": \r\n".length();
                if (name.length() == 0 || name.byteAt(0) != ':') {
                    fields.add(name, value);
                }
            }
        }
        // Where the two differ the core sees both, and refuses.
        if (authority != null && !authority.equalsIgnoreCase(fields.getFirst(Headers.HOST))) {
            fields.add(Headers.HOST, authority);
        }
        return new Http2Head(method, target, new HeaderMapFields(fields), streamContinues, size);
    }

    private static @Nullable String only(HeaderMap fields, HttpString name) {
        return fields.count(name) == 1 ? fields.getFirst(name) : null;
    }
}
