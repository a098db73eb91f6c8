package headgate.core.call;

import headgate.core.config.LimitConfig;
import headgate.core.config.LimitConfig.HoldStreams;
import headgate.core.http.ClientRequest;
import headgate.limits.CallTimer;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a call's limits how its server answers. A fixed limit that parks nothing gets no timer. */
final class CallTiming {
    static final CallTiming NONE = new CallTiming(null, null);

    private final @Nullable CallTimer ofRoute;
    private final @Nullable CallTimer ofPool;

    private CallTiming(@Nullable CallTimer ofRoute, @Nullable CallTimer ofPool) {
        this.ofRoute = ofRoute;
        this.ofPool = ofPool;
    }

    static CallTiming start(Route route, @Nullable Permit routePermit, Permit poolPermit, ClientRequest request) {
        RequestLimit own = route.ownLimit();
        CallTimer ofRoute = own == null || routePermit == null ? null : timer(own.config(), routePermit, request);
        CallTimer ofPool = timer(route.poolLimit().config(), poolPermit, request);
        return ofRoute == null && ofPool == null ? NONE : new CallTiming(ofRoute, ofPool);
    }

    private static @Nullable CallTimer timer(LimitConfig limit, Permit permit, ClientRequest request) {
        boolean parks = limit.holdStreams() == HoldStreams.AUTO;
        if (!parks && LimitConfig.isFixed(limit.spec())) {
            return null;
        }
        CallTimer timer = permit.time(request.head().method() + " " + request.originForm());
        if (!parks) {
            timer.keepPermit();
        }
        return timer;
    }

    void sending() {
        each(CallTimer::sending);
    }

    void sent() {
        each(CallTimer::sent);
    }

    void received() {
        each(CallTimer::received);
    }

    void pause(boolean paused) {
        each(timer -> timer.pause(paused));
    }

    void finish(Outcome outcome) {
        each(timer -> timer.finish(outcome));
    }

    /** The call's longest silence, or -1 if it has none that tells of its server. Untimed, the time to the head. */
    long latencyNanos(long headNanos) {
        return ofPool == null ? headNanos : ofPool.latencyNanos();
    }

    private void each(Consumer<CallTimer> report) {
        if (ofPool != null) {
            report.accept(ofPool);
        }
        if (ofRoute != null) {
            report.accept(ofRoute);
        }
    }
}
