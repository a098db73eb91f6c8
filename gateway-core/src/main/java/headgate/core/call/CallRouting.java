package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.OwnAnswer;
import headgate.core.http.Reason;
import headgate.core.http.Redirect;
import headgate.core.observe.CallObserver;
import headgate.core.routing.Router;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a call's route, and screens the request before any body is read or permit asked for. */
final class CallRouting {
    private final Snapshot snapshot;
    private final ClientRequest request;
    private final Forwarding forwarding;

    private CallObserver observer;
    private MessageEdits edits;
    private String target = "";
    private @Nullable Route route;
    private @Nullable OwnAnswer answer;

    CallRouting(Snapshot snapshot, ClientRequest request, Forwarding forwarding) {
        this.snapshot = snapshot;
        this.request = request;
        this.forwarding = forwarding;
        this.observer = snapshot.unrouted();
        this.edits = snapshot.edits();
    }

    /** Gives the reason to refuse the request. If that is null, there is an {@link #answer} or a {@link #route}. */
    @Nullable
    Reason decide(ClientConnection client, boolean tooLate, CallMemory memory, CallNotes notes) {
        Reason fault = request.fault();
        if (fault != null) {
            return fault;
        }
        if (client.isRedirected(request)) {
            if (request.host() == null) {
                return Reason.BAD_REQUEST;
            }
            answer = Redirect.toHttps(client.httpsPort).answer(request, forwarding, request.originForm());
            return null;
        }
        Fields believed = forwarding.believed(request);
        return switch (snapshot.router()
                .route(request.head().method(), request.host(), request.originForm(), believed)) {
            case Router.Miss miss -> miss == Router.Miss.NO_ROUTE ? Reason.NO_ROUTE : Reason.BAD_REQUEST;
            case Router.Match match -> {
                RouteRules rules = snapshot.routes().get(match.index());
                follow(rules, match, notes);
                Reason refusal = screenForRoom(client, tooLate, memory);
                yield refusal == null ? applyRules(rules, match, notes) : refusal;
            }
        };
    }

    private void follow(RouteRules rules, Router.Match match, CallNotes notes) {
        route = rules.choosePool();
        observer = route == null ? rules.observer() : route.observer();
        edits = rules.edits().under(match.prefix());
        target = match.target();
        notes.trace.routed(rules.config(), route == null ? null : route.pool().name());
    }

    private static @Nullable Reason screenForRoom(ClientConnection client, boolean tooLate, CallMemory memory) {
        if (client.surplus) {
            return Reason.TOO_MANY_CONNECTIONS;
        }
        if (tooLate) {
            return Reason.DRAINING;
        }
        return memory.isStarved() ? Reason.MEMORY_EXHAUSTED : null;
    }

    private @Nullable Reason applyRules(RouteRules rules, Router.Match match, CallNotes notes) {
        if (!rules.config().allows(forwarding.client())) {
            return Reason.FORBIDDEN;
        }
        RateLimit rate = rules.rateLimit();
        notes.rate = rate == null ? null : rate.judge(request, forwarding);
        if (notes.rate != null && notes.rate.refused()) {
            return Reason.RATE_LIMITED;
        }
        if (route == null) {
            answer = rules.answer(request, forwarding, match);
        }
        return null;
    }

    /** A redirect or a fixed response, if the request gets one in place of a pool. */
    @Nullable
    OwnAnswer answer() {
        return answer;
    }

    /** Only for a request that goes to a pool. */
    Route route() {
        return Objects.requireNonNull(route);
    }

    /** The target that the server gets. */
    String target() {
        return target;
    }

    /** The route's, or the top level's while there is none. */
    MessageEdits edits() {
        return edits;
    }

    CallObserver observer() {
        return observer;
    }
}
