package headgate.core.config;

import headgate.limits.LimitSpec;
import headgate.limits.Policy;
import java.util.OptionalInt;

/**
 * A limit, with the parts that only HTTP gives a meaning to.
 *
 * @param perServer the most calls at each of a pool's servers
 */
public record LimitConfig(LimitSpec spec, FairBy fairBy, HoldStreams holdStreams, OptionalInt perServer) {

    /** The other policies learn from answers. Even {@code none} does, for the gradient that may follow it. */
    public static boolean isFixed(LimitSpec spec) {
        return spec.policy() == Policy.BULKHEAD || spec.policy() == Policy.SEMAPHORE;
    }

    /** When a call that stays open counts against the limit. */
    public enum HoldStreams {
        /** While it loads the service. */
        AUTO,
        /** Until it ends. */
        TRUE,
        /** A WebSocket or an event stream until its head, and any other until it ends. */
        FALSE
    }

    /** What tells apart the parties that share permits equally. */
    public sealed interface FairBy {
        record None() implements FairBy {}

        record ClientIp() implements FairBy {}

        /** With {@code show}, logs and the status show the value, and not only its digest. */
        record Header(String name, boolean show) implements FairBy {}
    }
}
