package headgate.limits;

import org.jspecify.annotations.Nullable;

record StatusSnapshot(
        Policy policy,
        Mode mode,
        int limit,
        int inFlight,
        int streaming,
        int parked,
        int queued,
        long admitted,
        long refused,
        long wouldRefuse,
        boolean atCeiling,
        @Nullable GradientStatus gradient,
        @Nullable FleetStatus fleet)
        implements LimiterStatus {}
