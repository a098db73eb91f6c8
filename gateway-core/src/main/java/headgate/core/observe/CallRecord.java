package headgate.core.observe;

import headgate.core.http.GrpcStatus;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.limits.Priority;
import org.jspecify.annotations.Nullable;

/** A finished call, for metrics and the access log. Every string but the names of route and pool is the client's. */
public interface CallRecord {
    /** Whose limit refused a call. */
    enum Refuser {
        ROUTE,
        POOL
    }

    String requestId();

    /** Null while tracing is off. */
    default @Nullable String traceId() {
        return null;
    }

    /** The client's address, as far as trusted proxies tell it. */
    String clientAddress();

    String method();

    String target();

    Protocol protocol();

    @Nullable
    String host();

    /** The URL of the last server tried. */
    @Nullable
    String server();

    int attempts();

    /** The status that the client was sent, or 0 if it left before any. */
    int status();

    /** Why the gateway answered itself, or cut a response off. Null for a whole response or a client that left. */
    @Nullable
    Reason reason();

    /** False if the client left or the response was cut off. */
    boolean complete();

    long requestBytes();

    long responseBytes();

    long queuedNanos();

    /** From the last request byte to the response head, or -1 if there was no such span. */
    long serverNanos();

    long totalNanos();

    /** The call's key at a limit, or a digest where that may be a credential. Null if no limit tells keys apart. */
    @Nullable
    String key();

    /** Null if the call came to no limit. */
    @Nullable
    Priority priority();

    @Nullable
    Refuser refusedBy();

    /** True if a limit in observe mode was full. */
    boolean wouldRefuse();

    /** How a gRPC call ended for its client. Null for other calls, and for a response that gave no status. */
    @Nullable
    GrpcStatus grpcStatus();
}
