package headgate.loom.client;

import headgate.core.http.Protocol;
import headgate.loom.io.FieldList;
import io.undertow.protocols.http2.HpackDecoder;
import io.undertow.util.HttpString;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one HTTP/2 head or of its trailers, as Undertow's HPACK decoder gives them. */
final class Http2Head implements HpackDecoder.HeaderEmitter {
    private static final Set<String> PSEUDO = Set.of(":method", ":scheme", ":authority", ":path");
    private static final Set<String> OF_CONNECTIONS =
            Set.of("connection", "keep-alive", "transfer-encoding", "upgrade");

    final FieldList fields = new FieldList();
    private final FieldList pseudo = new FieldList();
    private final int maxSize;
    private long size;
    private boolean malformed;

    Http2Head(int maxSize) {
        this.maxSize = maxSize;
    }

    @Override
    public void emitHeader(HttpString key, String value, boolean neverIndexed) {
        String name = key.toString();
        // About as many bytes as HTTP/1.1 would take.
        size += name.length() + value.length() + ": \r\n".length();
        if (name.startsWith(":")) {
            malformed |= !PSEUDO.contains(name) || pseudo.first(name) != null || !fields.isEmpty();
            if (!malformed) {
                pseudo.add(name, value);
            }
        } else if (!isTooLarge()) {
            malformed |= OF_CONNECTIONS.contains(name) || !name.equals(name.toLowerCase(Locale.ROOT));
            fields.add(name, value);
        }
    }

    boolean isTooLarge() {
        return size > maxSize;
    }

    boolean areTrailers() {
        return !malformed && !isTooLarge() && pseudo.isEmpty();
    }

    /** Returns null for a malformed request (RFC 9113, sections 8.2 and 8.3.1). */
    @Nullable
    SentHead request(boolean streamContinues) {
        String method = pseudo.first(":method");
        String authority = pseudo.first(":authority");
        boolean connect = "CONNECT".equals(method);
        String target = connect ? authority : pseudo.first(":path");
        if (malformed || method == null || target == null || (pseudo.first(":scheme") == null && !connect)) {
            return null;
        }
        // Where the two differ the core sees both, and refuses.
        if (authority != null && !authority.equalsIgnoreCase(fields.first("host"))) {
            fields.add("Host", authority);
        }
        return new SentHead(method, target, Protocol.HTTP_2, fields, streamContinues);
    }
}
