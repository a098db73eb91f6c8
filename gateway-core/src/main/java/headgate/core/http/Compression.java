package headgate.core.http;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Whether {@code compress} applies to one response, and what that does to its fields. */
public final class Compression {
    /** Below this, gzip's own framing takes most of the gain. */
    private static final int LEAST_LENGTH = 256;

    private static final Pattern TEXT = Pattern.compile("(?i)(?:text/(?!event-stream)[^;\\s]++"
            + "|application/(?:json|xml|javascript|x-javascript|ecmascript|yaml|wasm)"
            + "|[^;\\s]+\\+(?:json|xml))\\s*+(?:;.*)?");

    /** These describe the bytes as the server sent them. */
    private static final Set<String> OF_PLAIN_BYTES = Set.of(
            "content-length",
            "content-encoding",
            "accept-ranges",
            "content-md5",
            "digest",
            "content-digest",
            "repr-digest");

    private final ClientRequest request;
    private final int status;
    private final Fields fields;
    private final boolean varies;
    private final boolean wanted;

    /** @param fields as the client would get them, after header rules */
    public Compression(ClientRequest request, int status, ServerResponse response, Fields fields) {
        this.request = request;
        this.status = status;
        this.fields = fields;
        String type = fields.first("Content-Type");
        String encoding = fields.first("Content-Encoding");
        varies = type != null
                && TEXT.matcher(type).matches()
                && !response.isStream()
                && (encoding == null || encoding.equalsIgnoreCase("identity"))
                && (response.length() < 0 || response.length() >= LEAST_LENGTH || status == 206)
                && !lists(fields, "Cache-Control", "no-transform");
        wanted = varies
                && response.framing() != Framing.NONE
                && status != 206
                && fields.first("Content-Range") == null
                && request.head().protocol() != Protocol.HTTP_1_0
                && takesGzip(request.head())
                && !lists(request.head(), "Cache-Control", "no-transform");
    }

    public boolean isWanted() {
        return wanted;
    }

    /** The fields for the client. Caches must hear of {@code Vary} from the plain response too. */
    public Fields fields(boolean compressed) {
        boolean revalidated = status == 304 && revalidatesCompressed();
        if (!varies && !revalidated) {
            return fields;
        }
        boolean saysVary = lists(fields, "Vary", "Accept-Encoding") || lists(fields, "Vary", "*");
        return sink -> {
            fields.forEach((name, value) -> {
                if ((compressed || revalidated) && name.equalsIgnoreCase("ETag")) {
                    sink.add(name, value.startsWith("W/") ? value : "W/" + value);
                } else if (!(compressed || revalidated) || !OF_PLAIN_BYTES.contains(name.toLowerCase(Locale.ROOT))) {
                    sink.add(name, value);
                }
            });
            if (!saysVary) {
                sink.add("Vary", "Accept-Encoding");
            }
            if (compressed) {
                sink.add("Content-Encoding", "gzip");
            }
        };
    }

    /** A 304 has no type to go by, but the client names the weak tag that it got with the compressed body. */
    private boolean revalidatesCompressed() {
        String tag = fields.first("ETag");
        String known = request.field("If-None-Match");
        return tag != null && known != null && known.contains("W/" + tag);
    }

    private static boolean takesGzip(Fields request) {
        Accepts.Verdict gzip = Accepts.of(request, "Accept-Encoding", "gzip");
        return gzip == Accepts.Verdict.WANTED
                || (gzip == Accepts.Verdict.UNLISTED
                        && Accepts.of(request, "Accept-Encoding", "*") == Accepts.Verdict.WANTED);
    }

    private static boolean lists(Fields fields, String name, String member) {
        return Accepts.of(fields, name, member) != Accepts.Verdict.UNLISTED;
    }
}
