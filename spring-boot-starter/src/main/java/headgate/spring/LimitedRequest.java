package headgate.spring;

import headgate.limits.Admission;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import headgate.limits.internal.http.HttpRules;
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
    private final Admission admission;
    private final long askedAt = System.nanoTime();
    private final AtomicBoolean ended = new AtomicBoolean();

    private volatile @Nullable Admission decision;
    private volatile long decidedAt;
    private volatile int status;
    private volatile long latencyNanos = -1;

    LimitedRequest(NamedLimit limit, Admission admission) {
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
        return decided instanceof Refusal refusal ? refusal : null;
    }

    /** The response's status is settled. Only the first report counts. */
    void answered(int status, @Nullable String contentType) {
        Permit permit = sample(status, HttpRules.outcomeOf(status));
        boolean stream = status == SWITCHING_PROTOCOLS
                || StringUtils.startsWithIgnoreCase(contentType, MediaType.TEXT_EVENT_STREAM_VALUE);
        if (permit != null && stream && !limit.settings.holdStreams()) {
            permit.close();
        }
    }

    /** The application did not answer within its own time for an asynchronous request. */
    void timedOut() {
        sample(503, Outcome.TIMED_OUT);
    }

    private @Nullable Permit sample(int answer, Outcome outcome) {
        if (status != 0 || !(decision instanceof Permit permit)) {
            return null;
        }
        status = answer;
        latencyNanos = System.nanoTime() - decidedAt;
        permit.sample(outcome, latencyNanos);
        return permit;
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
