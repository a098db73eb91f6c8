package headgate.limits;

import org.jspecify.annotations.Nullable;

/** A limiter's figures at one moment. Counts run from its creation. Later releases may add methods. */
public interface LimiterStatus {
    /** The policy in force. */
    Policy policy();

    /** The mode in force. */
    Mode mode();

    /** How many calls this instance may have in flight now; {@link Integer#MAX_VALUE} under {@link Policy#NONE}. */
    int limit();

    /** Calls that count against the limit. Above the limit while it falls, and in observe mode. */
    int inFlight();

    /** Those of {@link #inFlight} whose answer is flowing in pieces; see {@link CallTimer}. */
    default int streaming() {
        return 0;
    }

    /** Open calls that are idle, and so not among {@link #inFlight}; see {@link CallTimer}. */
    default int parked() {
        return 0;
    }

    /** Calls that are waiting. */
    int queued();

    /** Permits given. */
    long admitted();

    /** Calls refused for any reason. A cancelled ticket is not one. */
    long refused();

    /** Calls that found the limit full in observe mode. An estimate: a queue would have saved some of them. */
    long wouldRefuse();

    /** Whether a gradient is held at {@code maxConcurrent} and has refused calls there in the last ten seconds. */
    boolean atCeiling();

    /** What the gradient knows, or null under another policy. */
    @Nullable
    GradientStatus gradient();

    /** This instance's part of a fleet's limit, or null if the limit is not shared. */
    @Nullable
    FleetStatus fleet();
}
