package headgate.core.call;

import static java.util.Objects.requireNonNull;

import headgate.core.config.LimitConfig.HoldStreams;
import headgate.core.http.ClientRequest;
import headgate.core.http.Forwarding;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import headgate.core.upstream.PerServerCap;
import headgate.limits.Admission;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Priority;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Acquires a call's route permit, then its pool permit, then any slot at its server, and releases them all. */
final class CallPermits {
    private static final List<Priority> PRIORITIES = List.of(Priority.values());

    private final Route route;
    private final ClientRequest request;
    private final Forwarding forwarding;
    private final Priority priority;
    private @Nullable Permit routePermit;
    private @Nullable Permit poolPermit;
    private @Nullable Permit serverSlot;
    private boolean wouldRefuse;
    private @Nullable RequestLimit refusedBy;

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
                return noted(admission, own);
            }
            routePermit = permit;
            wouldRefuse = permit.wouldRefuse();
            admission = null;
        }
        if (admission == null) {
            admission = acquire(pool, waitLeft(queuedNanos));
        }
        if (admission instanceof Permit permit) {
            poolPermit = permit;
            wouldRefuse |= permit.wouldRefuse();
        }
        return noted(admission, pool);
    }

    private long waitLeft(long queuedNanos) {
        RequestLimit own = route.ownLimit();
        long inAll = Math.max(route.poolLimit().timeoutNanos(), own == null ? 0 : own.timeoutNanos());
        return Math.max(0, inAll - queuedNanos);
    }

    /** Gives up the slot of the attempt before, and asks for one for the next. Null if servers are not capped. */
    PerServerCap.@Nullable Slot takeSlot(Attempt next, long queuedNanos) {
        releaseSlot();
        var slot = route.servers().cap().take(next.server, next.triedBefore(), priority, waitLeft(queuedNanos));
        if (slot != null) {
            keepSlot(slot.admission());
        }
        return slot;
    }

    /** How the wait for a slot ended. */
    Admission slotDecision() {
        return keepSlot(requireNonNull(takeDecision()));
    }

    private Admission keepSlot(Admission admission) {
        serverSlot = admission instanceof Permit permit ? permit : null;
        ticket = admission instanceof Ticket place ? place : null;
        return noted(admission, route.poolLimit());
    }

    private void releaseSlot() {
        if (serverSlot != null) {
            serverSlot.close();
            serverSlot = null;
        }
    }

    private Admission noted(Admission admission, RequestLimit limit) {
        if (admission instanceof Refusal) {
            refusedBy = limit;
            limit.mostRefused().add(limit.shownKeyOf(request, forwarding));
        }
        return admission;
    }

    Priority priority() {
        return priority;
    }

    boolean wouldRefuse() {
        return wouldRefuse;
    }

    CallRecord.@Nullable Refuser refusedBy() {
        if (refusedBy == null) {
            return null;
        }
        return refusedBy.equals(route.ownLimit()) ? CallRecord.Refuser.ROUTE : CallRecord.Refuser.POOL;
    }

    /** The key at the limit that refused the call, or else at the first limit that has one. */
    @Nullable
    String shownKey() {
        return Stream.of(refusedBy, route.ownLimit(), route.poolLimit())
                .map(limit -> limit == null ? null : limit.shownKeyOf(request, forwarding))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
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

    /** Call it once every limit is passed. */
    CallTiming startTiming() {
        return CallTiming.start(route, routePermit, requireNonNull(poolPermit), request);
    }

    /** Safe from any thread. */
    void leaveQueue() {
        Ticket waiting = ticket;
        if (waiting != null) {
            waiting.cancel();
        }
    }

    /** Gives back the permits of the limits that do not count open streams. */
    void releaseForStream(boolean tunnel, long headNanos) {
        if (poolPermit != null && releases(route.poolLimit(), tunnel)) {
            releaseSlot();
            sampleAndClose(poolPermit, headNanos);
        }
        RequestLimit own = route.ownLimit();
        if (routePermit != null && own != null && releases(own, tunnel)) {
            sampleAndClose(routePermit, headNanos);
        }
    }

    /** A tunnel's silences are no waits on the server, so nothing tells whether it loads the service. */
    private static boolean releases(RequestLimit limit, boolean tunnel) {
        HoldStreams hold = limit.config().holdStreams();
        return hold == HoldStreams.FALSE || (tunnel && hold == HoldStreams.AUTO);
    }

    private static void sampleAndClose(Permit permit, long headNanos) {
        if (headNanos >= 0) {
            permit.sample(Outcome.SUCCESS, headNanos);
        }
        permit.close();
    }

    /** Safe to repeat. */
    void release() {
        leaveQueue();
        // Before the pool's permit, so that the call which gets that finds a slot.
        releaseSlot();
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
