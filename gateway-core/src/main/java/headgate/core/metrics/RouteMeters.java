package headgate.core.metrics;

import headgate.core.http.GrpcStatus;
import headgate.core.http.Reason;
import headgate.core.observe.CallObserver;
import headgate.core.observe.CallRecord;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** One route's counters. With no access log, recording a call allocates nothing and takes no lock. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this class.
final class RouteMeters implements CallObserver {
    /** Status classes 1xx to 5xx, after one for calls that were sent no status. */
    static final int CLASSES = 6;

    private static final int SWITCHING_PROTOCOLS = 101;

    final Durations total = new Durations();
    final Durations server = new Durations();
    final Durations queueWait = new Durations();

    private final AccessLog accessLog;
    private final LongAdder[] byClass = Adders.of(CLASSES);
    private final LongAdder[] byReason = Adders.of(Reason.values().length);
    private final Map<GrpcStatus, LongAdder> byGrpcStatus = new ConcurrentHashMap<>();
    private final LongAdder served = new LongAdder();
    private final LongAdder serverErrors = new LongAdder();
    private final LongAdder abandoned = new LongAdder();
    private final Map<Reason, LongAdder> byRouteReason = new ConcurrentHashMap<>();
    private volatile String route;
    private volatile String pool;
    private Activity taken = Activity.NONE;
    private long takenEvents;

    RouteMeters(String route, String pool, AccessLog accessLog) {
        this.route = route;
        this.pool = pool;
        this.accessLog = accessLog;
    }

    /** Empty, as {@link #pool} is, for calls that matched no route. */
    String route() {
        return route;
    }

    String pool() {
        return pool;
    }

    void rename(String newRoute, String newPool) {
        route = newRoute;
        pool = newPool;
    }

    @Override
    public void abandoned() {
        abandoned.increment();
    }

    @Override
    public void ended(CallRecord call) {
        int status = call.status();
        GrpcStatus grpc = call.grpcStatus();
        if (grpc != null) {
            byGrpcStatus.computeIfAbsent(grpc, _ -> new LongAdder()).increment();
        }
        countOutcome(call, grpc == null || status != 200 ? status : grpc.likeHttp());

        // Quick refusals would make an overloaded route look fast, and a tunnel's life is no latency.
        boolean forwarded = call.attempts() > 0;
        if (forwarded && status != SWITCHING_PROTOCOLS) {
            total.record(call.totalNanos());
        }
        long queued = call.queuedNanos();
        if (forwarded || queued > 0) {
            queueWait.record(queued);
        }
        long atServer = call.serverNanos();
        if (atServer >= 0) {
            server.record(atServer);
        }
        // Last, so that a reader who sees this count rise sees the others too. A status past 599 is read as a 5xx
        // (RFC 9110, section 15).
        byClass[Math.min(status / 100, CLASSES - 1)].increment();
        accessLog.add(route, pool, call);
    }

    private void countOutcome(CallRecord call, int status) {
        Reason reason = call.reason();
        if (reason != null) {
            byReason[reason.counted().ordinal()].increment();
            if (call.refusedBy() == CallRecord.Refuser.ROUTE) {
                byRouteReason.computeIfAbsent(reason, _ -> new LongAdder()).increment();
            }
        } else if (call.complete()) {
            (status < 500 ? served : serverErrors).increment();
        }
    }

    boolean hasGrpcCalls() {
        return !byGrpcStatus.isEmpty();
    }

    long withGrpcStatus(GrpcStatus status) {
        LongAdder count = byGrpcStatus.get(status);
        return count == null ? 0 : count.sum();
    }

    long inClass(int hundreds) {
        return byClass[hundreds].sum();
    }

    /** How many calls have ended. */
    long ended() {
        long ended = 0;
        for (LongAdder inClass : byClass) {
            ended += inClass.sum();
        }
        return ended;
    }

    Counts counts() {
        // Read first, so that they are never more than all refusals.
        Map<Reason, Long> ofRoute = new EnumMap<>(Reason.class);
        byRouteReason.forEach((reason, count) -> ofRoute.put(reason, count.sum()));
        Map<Reason, Long> refusals = new EnumMap<>(Reason.class);
        for (Reason reason : Reason.values()) {
            long count = byReason[reason.ordinal()].sum();
            if (count > 0) {
                refusals.put(reason, count);
            }
        }
        return new Counts(served.sum(), serverErrors.sum(), abandoned.sum(), refusals, ofRoute);
    }

    /** What happened since this was last called. For one thread only. */
    Activity takeActivity() {
        long events = ended() + abandoned.sum();
        if (events == takenEvents) {
            return Activity.NONE;
        }
        takenEvents = events;
        Activity before = taken;
        taken = new Activity(counts(), server.total(), total.total(), queueWait.total(), List.of());
        return taken.since(before, route);
    }
}
