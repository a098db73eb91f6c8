package headgate.core.config;

import headgate.limits.LimitSpec;

/** A limit, with the parts that only HTTP gives a meaning to. */
public record LimitConfig(LimitSpec spec, FairBy fairBy, boolean holdStreams) {

    /** What tells apart the parties that share permits equally. */
    public sealed interface FairBy {
        record None() implements FairBy {}

        record ClientIp() implements FairBy {}

        record Header(String name) implements FairBy {}
    }
}
