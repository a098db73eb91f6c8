package headgate.core.http;

import org.jspecify.annotations.Nullable;

/** A response head that has been checked, and the rules by which its fields reach the client. */
public final class ServerResponse {
    private final int status;
    private final Fields fields;
    private final HeadFacts facts;
    private final Framing framing;
    private final boolean persistent;

    private ServerResponse(ClientRequest request, int status, Protocol protocol, Fields fields, HeadFacts facts) {
        this.status = status;
        this.fields = fields;
        this.facts = facts;
        // RFC 9112, section 6.3.
        if (request.isHead() || status == 101 || status == 204 || status == 304) {
            framing = Framing.NONE;
        } else if (facts.chunked) {
            framing = Framing.CHUNKED;
        } else {
            framing = facts.length < 0 ? Framing.UNTIL_CLOSE : facts.length == 0 ? Framing.NONE : Framing.LENGTH;
        }
        boolean framedTwice = facts.chunked && facts.length >= 0;
        persistent = facts.isPersistent(protocol) && framing != Framing.UNTIL_CLOSE && !framedTwice;
    }

    /** Returns null for a response that cannot be passed on. */
    public static @Nullable ServerResponse check(ClientRequest request, int status, Protocol protocol, Fields fields) {
        HeadFacts facts = HeadFacts.of(fields);
        boolean statusFits =
                status == 101 ? request.upgrade() != null && facts.upgrade != null : status >= 200 && status <= 999;
        if (!statusFits
                || facts.malformed
                || facts.lines > WireLimits.MAX_FIELDS
                || (facts.chunked && protocol == Protocol.HTTP_1_0)) {
            return null;
        }
        return new ServerResponse(request, status, protocol, fields, facts);
    }

    /**
     * As {@link #check}, for HTTP/2. A body of unknown length, or one that trailers must follow, is {@code CHUNKED}.
     */
    public static @Nullable ServerResponse checkHttp2(
            ClientRequest request, int status, Fields fields, boolean endsStream) {
        HeadFacts facts = HeadFacts.of(fields);
        boolean bodiless = request.isHead() || status == 204 || status == 304;
        boolean cutShort = endsStream && facts.length > 0 && !bodiless;
        if (status < 200
                || status > 999
                || facts.malformed
                || facts.chunked
                || facts.lines > WireLimits.MAX_FIELDS
                || cutShort) {
            return null;
        }
        if (!bodiless) {
            facts.length = endsStream ? 0 : facts.length;
            facts.chunked = !endsStream && (facts.length <= 0 || facts.grpc);
        }
        return new ServerResponse(request, status, Protocol.HTTP_2, fields, facts);
    }

    public boolean isGrpc() {
        return facts.grpc;
    }

    public boolean isUpgrade() {
        return status == 101;
    }

    /** True for a response that may stay open for as long as the client likes. */
    public boolean isStream() {
        return isUpgrade() || facts.eventStream;
    }

    public Framing framing() {
        return framing;
    }

    public long length() {
        return facts.length;
    }

    /** The length of the fields' names and values. */
    public int headBytes() {
        return facts.bytes;
    }

    public boolean isPersistent() {
        return persistent;
    }

    /** How long the server says that it keeps an idle connection, or -1. */
    public int keepAliveSeconds() {
        return facts.keepAliveSeconds;
    }

    /** Gives the fields that the client gets. */
    public void writeFields(FieldSink sink) {
        fields.forEach((name, value) -> {
            if (passes(FieldKind.of(name)) && !facts.isConnectionOption(name)) {
                sink.add(name, value);
            }
        });
        if (isUpgrade() && facts.upgrade != null) {
            sink.add("Connection", "Upgrade");
            sink.add("Upgrade", facts.upgrade);
            return;
        }
        if (!facts.dated) {
            // RFC 9110, section 6.6.1.
            sink.add("Date", HttpDate.now());
        }
        if (facts.length >= 0 && !facts.chunked && status != 204) {
            sink.add("Content-Length", Long.toString(facts.length));
        }
    }

    private boolean passes(FieldKind kind) {
        return switch (kind) {
            case CONTENT_LENGTH, TRANSFER_ENCODING, CONNECTION, UPGRADE, TE, KEEP_ALIVE, HOP_BY_HOP -> false;
            default -> true;
        };
    }
}
