package headgate.core.config;

import headgate.limits.LimitSpec;
import java.util.OptionalInt;

/**
 * A limit, with the parts that only HTTP gives a meaning to.
 *
 * @param perServer the most calls at each of a pool's servers
 */
public record LimitConfig(LimitSpec spec, FairBy fairBy, boolean holdStreams, OptionalInt perServer) {

    /** What tells apart the parties that share permits equally. */
    public sealed interface FairBy {
        record None() implements FairBy {}

        record ClientIp() implements FairBy {}

        /** With {@code show}, logs and the status show the value, and not only its digest. */
        record Header(String name, boolean show) implements FairBy {}
    }
}
