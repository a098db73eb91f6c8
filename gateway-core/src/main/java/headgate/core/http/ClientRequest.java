package headgate.core.http;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request that has been checked, and the rules by which its fields reach a server. */
public final class ClientRequest {
    private final RequestHead head;
    private final HeadFacts facts;
    private final @Nullable Target target;
    private final @Nullable String host;

    public ClientRequest(RequestHead head) {
        this.head = head;
        this.facts = HeadFacts.of(head);
        this.target = Target.parse(head.method(), head.target());
        String named = target != null && target.authority() != null ? target.authority() : facts.host;
        this.host = named == null || named.isEmpty() ? null : named;
    }

    /** Why the request cannot be forwarded, or null if it can. */
    public @Nullable Reason fault() {
        if (facts.lines > WireLimits.MAX_FIELDS) {
            return Reason.HEAD_TOO_LARGE;
        }
        boolean methodFits = Syntax.isToken(head.method()) && !head.method().equals("CONNECT");
        return methodFits && target != null && hasOneHost() && hasOneFraming() ? null : Reason.BAD_REQUEST;
    }

    /** RFC 9112, section 3.2. */
    private boolean hasOneHost() {
        boolean counted = facts.hosts == 1 || (facts.hosts == 0 && head.protocol() == Protocol.HTTP_1_0);
        return counted && (host == null || Syntax.isAuthority(host));
    }

    /** RFC 9112, section 6.1, and RFC 9113, section 8.1.1. */
    private boolean hasOneFraming() {
        int framings = facts.lengths + (facts.chunked ? 1 : 0);
        if (facts.malformed || framings > 1 || (facts.chunked && head.protocol() != Protocol.HTTP_1_1)) {
            return false;
        }
        return head.protocol() != Protocol.HTTP_2 || head.streamContinues() || facts.length <= 0;
    }

    public RequestHead head() {
        return head;
    }

    /** The length of the target and of the fields' names and values. */
    public int headBytes() {
        return head.target().length() + facts.bytes;
    }

    public int headLines() {
        return facts.lines;
    }

    public String originForm() {
        return target == null ? head.target() : target.originForm();
    }

    public @Nullable String host() {
        return host;
    }

    public Framing framing() {
        if (facts.length >= 0) {
            return facts.length == 0 && !facts.chunked ? Framing.NONE : Framing.LENGTH;
        }
        boolean openStream = head.protocol() == Protocol.HTTP_2 && head.streamContinues();
        return facts.chunked || openStream ? Framing.CHUNKED : Framing.NONE;
    }

    /** The declared length of the body, or -1. */
    public long length() {
        return facts.length;
    }

    /** An HTTP/1.0 client cannot take an interim response (RFC 9110, section 10.1.1). */
    public boolean expectsContinue() {
        return facts.expectsContinue && head.protocol() != Protocol.HTTP_1_0 && framing() != Framing.NONE;
    }

    /** True if its credentials are for the server's connection, and not for this request alone. */
    public boolean logsIn() {
        return facts.logsIn;
    }

    public boolean isGrpc() {
        return facts.grpc;
    }

    public boolean isWebSocket() {
        String offer = upgrade();
        return offer != null && offer.toLowerCase(Locale.ROOT).contains("websocket");
    }

    /** Turns the fields for an HTTP/1.1 server into those for an HTTP/2 one (RFC 9113, section 8.2). */
    public static FieldSink forHttp2(FieldSink sink) {
        return (name, value) -> {
            switch (FieldKind.of(name)) {
                case HOST, CONNECTION, TRANSFER_ENCODING, UPGRADE, HOP_BY_HOP -> {}
                default -> sink.add(name.toLowerCase(Locale.ROOT), value);
            }
        };
    }

    public boolean isHead() {
        return head.method().equals("HEAD");
    }

    /** RFC 9110, section 9.2.2. */
    public boolean isIdempotent() {
        return switch (head.method()) {
            case "GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE", "QUERY" -> true;
            default -> false;
        };
    }

    public boolean isPersistent() {
        return facts.isPersistent(head.protocol());
    }

    /** The protocols that the client offers to switch to, or null if it offers none that may be tunnelled. */
    @Nullable
    String upgrade() {
        String offer = facts.upgrade;
        if (offer == null || !facts.upgrading || head.protocol() != Protocol.HTTP_1_1) {
            return null;
        }
        // A tunnel that carries HTTP would let later requests pass every route and limit.
        String lower = offer.toLowerCase(Locale.ROOT);
        return lower.contains("h2") || lower.contains("http/") || lower.contains("tls/") ? null : offer;
    }

    /** The first line of this name, or null. */
    public @Nullable String field(String name) {
        return head.first(name);
    }

    /** Gives the fields that a server gets. */
    public void writeFields(FieldSink sink, String hostField, Forwarding forwarding) {
        sink.add("Host", hostField);
        StringBuilder cookies = head.protocol() == Protocol.HTTP_2 ? new StringBuilder() : null;
        head.forEach((name, value) -> {
            FieldKind kind = FieldKind.of(name);
            if (!passes(kind, forwarding) || facts.isConnectionOption(name)) {
                return;
            }
            if (kind == FieldKind.COOKIE && cookies != null) {
                // HTTP/2 splits cookies, and HTTP/1 allows one line (RFC 9113, section 8.2.3).
                cookies.append(cookies.isEmpty() ? "" : "; ").append(value);
            } else {
                sink.add(name, value);
            }
        });
        if (cookies != null && !cookies.isEmpty()) {
            sink.add("Cookie", cookies.toString());
        }
        forwarding.writeFields(sink);
        writeHopFields(sink);
    }

    private static boolean passes(FieldKind kind, Forwarding forwarding) {
        return switch (kind) {
            case OTHER, AUTHORIZATION, EXPECT, COOKIE, DATE, CONTENT_TYPE -> true;
            case FORWARDING -> forwarding.trusted();
            case HOST, CONTENT_LENGTH, TRANSFER_ENCODING, CONNECTION, UPGRADE, TE, KEEP_ALIVE, HOP_BY_HOP -> false;
            case REQUEST_ID, FORWARDED_FOR, FORWARDED_PROTO, FORWARDED_HOST -> false;
        };
    }

    private void writeHopFields(FieldSink sink) {
        if (facts.length >= 0) {
            sink.add("Content-Length", Long.toString(facts.length));
        } else if (framing() == Framing.CHUNKED) {
            sink.add("Transfer-Encoding", "chunked");
        }
        String upgrade = upgrade();
        if (upgrade != null) {
            sink.add("Connection", "Upgrade");
            sink.add("Upgrade", upgrade);
        } else if (facts.wantsTrailers || facts.grpc) {
            sink.add("Connection", "TE");
            sink.add("TE", "trailers");
        }
    }
}
