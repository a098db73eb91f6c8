package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.ErrorPage;
import headgate.core.http.Forwarding;
import headgate.core.http.Grpc;
import headgate.core.http.GrpcStatus;
import headgate.core.http.OwnAnswer;
import headgate.core.http.Problem;
import headgate.core.http.Reason;
import org.jspecify.annotations.Nullable;

/** Builds the answer to a refusal or a failure in the client's format: a gRPC status, the error page, or JSON. */
final class OwnReplies {
    private OwnReplies() {}

    static OwnAnswer to(
            ClientRequest request, Forwarding forwarding, Reason reason, CallNotes notes, @Nullable ErrorPage page) {
        if (request.isGrpc()) {
            notes.grpcStatus = GrpcStatus.of(reason);
            return Grpc.trailersOnly(reason, forwarding.requestId());
        }
        OwnAnswer problem = Problem.of(reason).answer(forwarding.requestId());
        if (reason == Reason.RATE_LIMITED && notes.rate != null) {
            problem = problem.plus("Retry-After", Long.toString(notes.rate.retryAfterSeconds()));
        }
        return page == null ? problem : page.inPlaceOf(problem, request);
    }
}
