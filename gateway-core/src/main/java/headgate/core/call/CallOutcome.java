package headgate.core.call;

import static java.util.Objects.requireNonNull;

import headgate.core.http.Fields;
import headgate.core.http.Grpc;
import headgate.core.http.GrpcStatus;
import headgate.core.http.Reason;
import headgate.limits.Outcome;
import headgate.limits.internal.http.HttpRules;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Judges how a forwarded call went, and tells its limits, its server's record and the balancer, once. */
final class CallOutcome {
    private final CallNotes notes;
    private final CallTiming timing;
    private final @Nullable ClientDeadline clientDeadline;
    private final LongSupplier clock;

    /** The response is a gRPC call's, whose outcome comes with its trailers. */
    private boolean awaitsGrpcStatus;

    private boolean cutWithTrailers;
    private boolean finished;

    CallOutcome(CallNotes notes, CallTiming timing, @Nullable ClientDeadline clientDeadline, LongSupplier clock) {
        this.notes = notes;
        this.timing = timing;
        this.clientDeadline = clientDeadline;
        this.clock = clock;
    }

    /** The response's head has come. */
    void responded(int status, Fields fields, boolean grpc) {
        timing.received();
        if (!grpc) {
            judge(status);
        } else if (status != 200) {
            notes.grpcStatus = GrpcStatus.ofHttp(status);
            judge(status);
        } else {
            awaitsGrpcStatus = true;
            trailers(fields);
        }
    }

    void trailers(Fields trailers) {
        GrpcStatus status = awaitsGrpcStatus ? GrpcStatus.in(trailers) : null;
        if (status != null) {
            awaitsGrpcStatus = false;
            notes.grpcStatus = status;
            judge(status.likeHttp());
        }
    }

    /** The client has left, so the response's head is all that will be read. */
    void endedAtHead() {
        if (!awaitsGrpcStatus) {
            succeeded();
        }
    }

    /** The response has ended. That is a success unless its status has said otherwise. */
    void succeeded() {
        finish(Outcome.SUCCESS);
    }

    /** A failure counts as latency only if it took long, so a client that leaves early does not move the limit. */
    void failed(Failure failure) {
        finish(failure == Failure.SERVER_TIMEOUT ? Outcome.TIMED_OUT : Outcome.FAILED);
    }

    /** The call has failed after its response's head went out. */
    void cut(Failure failure, boolean clientTakesTrailers) {
        if (awaitsGrpcStatus && failure.reason != null) {
            notes.grpcStatus = GrpcStatus.of(failure.reason);
            cutWithTrailers = clientTakesTrailers;
        }
        failed(failure);
    }

    /** What tells a gRPC client why its response was cut, if it can be told. */
    @Nullable
    Fields trailersOfCut() {
        Reason reason = notes.reason;
        return reason != null && cutWithTrailers ? Grpc.trailers(reason) : null;
    }

    private void judge(int status) {
        // A server that gives up at the client's deadline has not failed.
        if (status >= 500 && clientDeadline != null && (status == 504 || clientDeadline.hasPassed(clock.getAsLong()))) {
            finish(Outcome.FAILED);
            return;
        }
        requireNonNull(notes.attempt).server.answered(status);
        // The work may come after the head, so any other call is timed until its body flows or ends.
        Outcome outcome = HttpRules.outcomeOf(status);
        if (outcome != Outcome.SUCCESS || status == 101) {
            finish(outcome);
        }
    }

    private void finish(Outcome outcome) {
        if (finished) {
            return;
        }
        finished = true;
        timing.finish(outcome);
        long latency = timing.latencyNanos(notes.serverNanos);
        if (latency >= 0 && (outcome == Outcome.SUCCESS || outcome == Outcome.TIMED_OUT)) {
            requireNonNull(notes.attempt).server.took(latency, clock.getAsLong());
        }
    }
}
