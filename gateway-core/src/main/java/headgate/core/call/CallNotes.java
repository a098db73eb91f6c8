package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.GrpcStatus;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import headgate.core.observe.CallTracer;
import headgate.limits.Priority;
import org.jspecify.annotations.Nullable;

/** The record of a call, filled in as it goes. */
final class CallNotes implements CallRecord {
    private final ClientRequest request;
    private final Forwarding forwarding;

    final CallTracer.Trace trace;

    @Nullable
    Attempt attempt;

    @Nullable
    Reason reason;

    @Nullable
    CallPermits permits;

    @Nullable
    GrpcStatus grpcStatus;

    RateLimit.@Nullable Verdict rate;

    volatile int status;
    boolean complete;
    long responseBytes;
    long queuedNanos;
    long serverNanos = -1;
    long totalNanos;

    /** One thread at a time adds to it, but that may be a thread of the upload's own. */
    volatile long requestBytes;

    private boolean abandoned;

    CallNotes(ClientRequest request, Forwarding forwarding, CallTracer tracer) {
        this.request = request;
        this.forwarding = forwarding;
        this.trace = tracer.begin(request, forwarding);
    }

    /** True the first time only. From any thread. */
    synchronized boolean markAbandoned() {
        boolean first = !abandoned;
        abandoned = true;
        return first;
    }

    @Override
    public @Nullable String traceId() {
        return trace.id();
    }

    @Override
    public String requestId() {
        return forwarding.requestId();
    }

    @Override
    public String clientAddress() {
        return forwarding.client();
    }

    @Override
    public String method() {
        return request.head().method();
    }

    @Override
    public String target() {
        return request.head().target();
    }

    @Override
    public Protocol protocol() {
        return request.head().protocol();
    }

    @Override
    public @Nullable String host() {
        return request.host();
    }

    @Override
    public @Nullable String server() {
        return attempt == null ? null : attempt.server.url();
    }

    @Override
    public int attempts() {
        return attempt == null ? 0 : attempt.number();
    }

    @Override
    public int status() {
        return status;
    }

    @Override
    public @Nullable Reason reason() {
        return reason;
    }

    @Override
    public boolean complete() {
        return complete;
    }

    @Override
    public long requestBytes() {
        return requestBytes;
    }

    @Override
    public long responseBytes() {
        return responseBytes;
    }

    @Override
    public long queuedNanos() {
        return queuedNanos;
    }

    @Override
    public long serverNanos() {
        return serverNanos;
    }

    @Override
    public long totalNanos() {
        return totalNanos;
    }

    @Override
    public @Nullable String key() {
        String atLimit = permits == null ? null : permits.shownKey();
        return rate != null && rate.key() != null && (atLimit == null || rate.wouldRefuse()) ? rate.key() : atLimit;
    }

    @Override
    public @Nullable Priority priority() {
        return permits == null ? null : permits.priority();
    }

    @Override
    public @Nullable Refuser refusedBy() {
        if (rate != null && rate.refused()) {
            return Refuser.ROUTE;
        }
        return permits == null ? null : permits.refusedBy();
    }

    @Override
    public boolean wouldRefuse() {
        return (rate != null && rate.wouldRefuse()) || (permits != null && permits.wouldRefuse());
    }

    @Override
    public @Nullable GrpcStatus grpcStatus() {
        return grpcStatus == null && request.isGrpc() && !complete ? GrpcStatus.CANCELLED : grpcStatus;
    }
}
