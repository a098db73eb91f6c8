package headgate.spring;

import headgate.limits.Admission;
import headgate.limits.CallTimer;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import headgate.limits.internal.http.HttpRules;
import headgate.spring.HeadgateProperties.HoldStreams;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/** One request under one limit, from asking for a permit to giving it back. Its events may come from any thread. */
final class LimitedRequest {
    /**
     * How a request ended.
     *
     * @param status what the client was sent, or 0 if it left before any
     * @param latencyNanos from admission to the response head, or -1 if there was no such span
     */
    record Ending(
            int status,
            @Nullable Refusal refusal,
            boolean abandoned,
            long queuedNanos,
            long latencyNanos,
            long totalNanos) {}

    private static final int SWITCHING_PROTOCOLS = 101;

    private final NamedLimit limit;
    private final String name;
    private final Admission admission;
    private final long askedAt = System.nanoTime();
    private final AtomicBoolean ended = new AtomicBoolean();

    private volatile @Nullable Admission decision;
    private volatile @Nullable CallTimer timer;
    private volatile long decidedAt;
    private volatile int status;
    private volatile long latencyNanos = -1;

    LimitedRequest(NamedLimit limit, String name, Admission admission) {
        this.name = name;
        this.limit = limit;
        this.admission = admission;
    }

    /** What the request has to wait for, if anything. */
    @Nullable
    Ticket ticket() {
        return admission instanceof Ticket ticket ? ticket : null;
    }

    /** Call it once any ticket is decided. Returns null if the request may go on. */
    @Nullable
    Refusal decide() {
        Admission decided = admission instanceof Ticket ticket ? ticket.decision() : admission;
        decidedAt = admission instanceof Ticket ? System.nanoTime() : askedAt;
        decision = decided;
        if (decided instanceof Permit permit && limit.timesRequests()) {
            CallTimer started = permit.time(name);
            if (limit.holdStreams != HoldStreams.AUTO) {
                started.keepPermit();
            }
            started.sent();
            timer = started;
        }
        return decided instanceof Refusal refusal ? refusal : null;
    }

    /** To be told of the pieces of request and response, so that neither a slow client nor a long stream is latency. */
    @Nullable
    CallTimer timer() {
        return timer;
    }

    /** The response's status is settled. Only the first report counts. */
    void answered(int answer, @Nullable String contentType) {
        if (status != 0 || !(decision instanceof Permit permit)) {
            return;
        }
        status = answer;
        latencyNanos = System.nanoTime() - decidedAt;
        Outcome outcome = HttpRules.outcomeOf(answer);
        boolean released = answer == SWITCHING_PROTOCOLS
                ? limit.holdStreams != HoldStreams.TRUE
                : limit.holdStreams == HoldStreams.FALSE
                        && StringUtils.startsWithIgnoreCase(contentType, MediaType.TEXT_EVENT_STREAM_VALUE);
        // The work may come after the head, so a good request is timed until its body flows or ends.
        if (released || outcome != Outcome.SUCCESS) {
            finish(outcome);
        }
        if (released) {
            permit.close();
        }
    }

    /** The application threw, before its response or within it. */
    void failed(int answer) {
        answered(answer, null);
        finish(HttpRules.outcomeOf(answer));
    }

    /** The application did not answer within its own time for an asynchronous request. */
    void timedOut() {
        finish(Outcome.TIMED_OUT);
    }

    private void finish(Outcome outcome) {
        CallTimer running = timer;
        if (running != null) {
            running.finish(outcome);
        }
    }

    /**
     * Gives back the permit, or the place in the queue. Safe to repeat.
     *
     * @param abandoned whether the client left first
     */
    void end(boolean abandoned) {
        if (ended.getAndSet(true)) {
            return;
        }
        // A failure counts as latency only if it took long, so a client that leaves early does not move the limit.
        finish(abandoned ? Outcome.FAILED : Outcome.SUCCESS);
        if (admission instanceof Ticket ticket) {
            ticket.cancel();
        } else if (admission instanceof Permit permit) {
            permit.close();
        }
        long now = System.nanoTime();
        Refusal refusal = decision instanceof Refusal refused ? refused : null;
        Ending ending = new Ending(
                refusal == null ? status : RefusalResponse.STATUS.value(),
                refusal,
                abandoned && refusal == null,
                (decision == null ? now : decidedAt) - askedAt,
                latencyNanos,
                now - askedAt);
        limit.listeners.forEach(listener -> listener.accept(ending));
    }
}
