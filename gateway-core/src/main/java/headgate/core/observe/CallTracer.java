package headgate.core.observe;

import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.Reason;
import org.jspecify.annotations.Nullable;

/** Follows calls while they run, where a {@link CallObserver} hears only of their end. It must not block. */
public interface CallTracer {
    /** Allocates nothing. */
    CallTracer OFF = (_, _) -> Trace.NONE;

    Trace begin(ClientRequest request, Forwarding forwarding);

    /** The events of one call, from whichever thread drives it. */
    interface Trace {
        Trace NONE = new Trace() {};

        /** Null while tracing is off. */
        default @Nullable String id() {
            return null;
        }

        /** The pool is null if the route answers by itself. */
        default void routed(RouteConfig route, @Nullable String pool) {}

        /** An attempt begins, at the record's server. */
        default void forwarding(CallRecord call, String target) {}

        /** The fields of the present attempt, with this trace's context in place of the client's. */
        default Fields propagate(Fields fields) {
            return fields;
        }

        default void responded(int status) {}

        /** The reason is null if the client left. */
        default void attemptFailed(@Nullable Reason reason) {}

        default void ended(CallRecord call) {}
    }
}
