package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.Reason;
import headgate.limits.Admission;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Priority;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Acquires a call's route permit, then its pool permit, and releases both. */
final class CallPermits {
    private static final List<Priority> PRIORITIES = List.of(Priority.values());

    private final Route route;
    private final ClientRequest request;
    private final Forwarding forwarding;
    private final Priority priority;
    private @Nullable Permit routePermit;
    private @Nullable Permit poolPermit;

    /** Volatile because the client's leaving cancels it from another thread. */
    private volatile @Nullable Ticket ticket;

    CallPermits(Route route, ClientRequest request, Forwarding forwarding, @Nullable String priorityHeader) {
        this.route = route;
        this.request = request;
        this.forwarding = forwarding;
        String asked = priorityHeader != null && forwarding.trusted() ? request.field(priorityHeader) : null;
        this.priority = lowered(route.config().priority(), asked);
    }

    /** A header may lower a route's priority, never raise it. */
    private static Priority lowered(Priority ofRoute, @Nullable String asked) {
        if (asked != null) {
            for (Priority each : PRIORITIES) {
                if (each.compareTo(ofRoute) > 0 && each.name().equalsIgnoreCase(asked)) {
                    return each;
                }
            }
        }
        return ofRoute;
    }

    /**
     * Goes as far as it can without waiting.
     *
     * @return a Permit once every limit is passed, a Ticket to wait for, or the Refusal
     */
    Admission advance(long queuedNanos) {
        RequestLimit own = route.ownLimit();
        RequestLimit pool = route.poolLimit();
        Admission admission = takeDecision();
        if (own != null && routePermit == null) {
            admission = admission != null ? admission : acquire(own, own.timeoutNanos());
            if (!(admission instanceof Permit permit)) {
                return admission;
            }
            routePermit = permit;
            admission = null;
        }
        if (admission == null) {
            long inAll = Math.max(pool.timeoutNanos(), own == null ? 0 : own.timeoutNanos());
            admission = acquire(pool, Math.max(0, inAll - queuedNanos));
        }
        if (admission instanceof Permit permit) {
            poolPermit = permit;
        }
        return admission;
    }

    private Admission acquire(RequestLimit limit, long maxWaitNanos) {
        Admission admission = limit.limiter().acquire(priority, limit.keyOf(request, forwarding), maxWaitNanos);
        if (admission instanceof Ticket place) {
            ticket = place;
        }
        return admission;
    }

    private @Nullable Admission takeDecision() {
        Ticket waitedFor = ticket;
        if (waitedFor == null) {
            return null;
        }
        ticket = null;
        if (waitedFor.decision() == null) {
            waitedFor.expire();
        }
        return waitedFor.decision();
    }

    static Reason reasonFor(Refusal refusal) {
        return switch (refusal) {
            case LIMIT_REACHED -> Reason.LIMIT_REACHED;
            case QUEUE_FULL -> Reason.QUEUE_FULL;
            case QUEUE_TIMEOUT -> Reason.QUEUE_TIMEOUT;
            case DISPLACED -> Reason.DISPLACED;
        };
    }

    void sample(Outcome outcome, long latencyNanos) {
        if (poolPermit != null) {
            poolPermit.sample(outcome, latencyNanos);
        }
        if (routePermit != null) {
            routePermit.sample(outcome, latencyNanos);
        }
    }

    /** Safe from any thread. */
    void leaveQueue() {
        Ticket waiting = ticket;
        if (waiting != null) {
            waiting.cancel();
        }
    }

    /** Gives back the permits of the limits that do not count open streams. */
    void releaseForStream() {
        if (poolPermit != null && !route.poolLimit().config().holdStreams()) {
            poolPermit.close();
        }
        RequestLimit own = route.ownLimit();
        if (routePermit != null && own != null && !own.config().holdStreams()) {
            routePermit.close();
        }
    }

    /** Safe to repeat. */
    void release() {
        leaveQueue();
        if (poolPermit != null) {
            poolPermit.close();
            poolPermit = null;
        }
        if (routePermit != null) {
            routePermit.close();
            routePermit = null;
        }
    }
}
