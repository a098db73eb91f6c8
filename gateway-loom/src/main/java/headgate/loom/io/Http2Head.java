package headgate.loom.io;

import io.undertow.protocols.http2.HpackDecoder;
import io.undertow.util.HttpString;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one HTTP/2 head or of its trailers, as Undertow's HPACK decoder gives them. */
public final class Http2Head implements HpackDecoder.HeaderEmitter {
    private static final Set<String> OF_CONNECTIONS =
            Set.of("connection", "keep-alive", "transfer-encoding", "upgrade");

    public final int stream;
    public final boolean endsStream;
    public final FieldList fields = new FieldList();
    private final FieldList pseudo = new FieldList();
    private final Set<String> pseudoNames;
    private final int maxSize;
    private long size;
    private boolean malformed;

    Http2Head(Frame first, Set<String> pseudoNames, int maxSize) {
        this.stream = first.stream();
        this.endsStream = first.has(Frame.END_STREAM);
        this.pseudoNames = pseudoNames;
        this.maxSize = maxSize;
    }

    @Override
    public void emitHeader(HttpString key, String value, boolean neverIndexed) {
        String name = key.toString();
        // About as many bytes as HTTP/1.1 would take.
        size += name.length() + value.length() + ": \r\n".length();
        if (name.startsWith(":")) {
            malformed |= !pseudoNames.contains(name) || pseudo.first(name) != null || !fields.isEmpty();
            if (!malformed) {
                pseudo.add(name, value);
            }
        } else if (!isTooLarge()) {
            malformed |= OF_CONNECTIONS.contains(name) || !name.equals(name.toLowerCase(Locale.ROOT));
            fields.add(name, value);
        }
    }

    /** Null if it is missing, or the head is malformed (RFC 9113, sections 8.2 and 8.3). */
    public @Nullable String pseudo(String name) {
        return malformed ? null : pseudo.first(name);
    }

    public boolean isTooLarge() {
        return size > maxSize;
    }

    public boolean areTrailers() {
        return endsStream && !malformed && !isTooLarge() && pseudo.isEmpty();
    }
}
