package headgate.limits.internal.calls;

import static headgate.limits.internal.calls.Kind.LONG_NANOS;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides which open calls do not load the service. The evidence is other calls: one that was sent later and answered
 * promptly has overtaken the silent one, which is therefore not waiting in the same queue. Not thread-safe.
 */
final class Parking {
    /** An answer within this many usual waits is prompt. */
    private static final int PROMPT = 3;
    /** A silence of this many usual waits is out of the ordinary. */
    private static final int OVERDUE = 4;

    /** A shorter silence shows nothing, whatever the kind. */
    static final long LEAST_SILENCE_NANOS = Duration.ofMillis(100).toNanos();

    private static final long LEAST_SILENCE_OF_WORK_NANOS =
            Duration.ofMillis(250).toNanos();
    /** With no other calls to go by, an acknowledged call of an unknown kind is idle after this long. */
    private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();
    /** A stream that never ends is a feed. Counting it would take a permit from other calls for good. */
    private static final long SHORTEST_FEED_NANOS = Duration.ofSeconds(10).toNanos();

    private static final long LONGEST_STREAM_NANOS = Duration.ofSeconds(60).toNanos();

    private final Costs costs;
    private long promptSentAt;
    /** As {@link #promptSentAt}, among the kinds that have a real share of the work. */
    private long promptWorkSentAt;

    private long promptAnsweredAt;
    private boolean stalled;

    Parking(Costs costs, long now) {
        this.costs = costs;
        promptSentAt = now - LONG_NANOS;
        promptWorkSentAt = promptSentAt;
        promptAnsweredAt = now - LONG_NANOS;
    }

    void noteAnswer(Kind kind, long sentAt, long waitNanos, long now) {
        if (kind.behaviour() == Kind.Behaviour.WORKS && waitNanos <= PROMPT * kind.usualNanos()) {
            kind.promptSentAt = later(kind.promptSentAt, sentAt);
            promptSentAt = later(promptSentAt, sentAt);
            if (!costs.isSlight(kind)) {
                promptWorkSentAt = later(promptWorkSentAt, sentAt);
            }
            promptAnsweredAt = now;
            stalled = false;
        }
    }

    /** Whether this silent call shows that the service has stopped answering promptly. */
    boolean showsStall(Kind kind, long silentSince, long now) {
        long overdue = Math.max(LEAST_SILENCE_NANOS, OVERDUE * kind.usualNanos());
        return kind.behaviour() == Kind.Behaviour.WORKS
                && now - silentSince >= overdue
                && now - promptAnsweredAt >= overdue;
    }

    void setStalled(boolean nowStalled) {
        stalled = nowStalled;
    }

    /**
     * Whether a silent call is parked now.
     *
     * @param kind null while the request is still being sent
     * @param acknowledged whether the service has sent anything
     */
    boolean parksSilent(@Nullable Kind kind, long silentSince, boolean acknowledged, long now) {
        long silence = now - silentSince;
        if (kind != null && kind.behaviour() == Kind.Behaviour.WORKS) {
            long usual = kind.usualNanos();
            int patience = kind.parked.size() >= Kind.MANY_PARKED ? OVERDUE : 2 * OVERDUE;
            // Other kinds may not share this kind's queue, so their answers count only after a long silence, and pings
            // never.
            return kind.promptSentAt - silentSince > 0
                    ? silence >= Math.max(LEAST_SILENCE_OF_WORK_NANOS, patience * usual)
                    : promptWorkSentAt - silentSince > 0
                            && !kind.queues(now)
                            && silence >= Math.max(LONG_NANOS, patience * usual);
        }
        if (stalled) {
            return false;
        }
        if (kind != null && kind.behaviour() == Kind.Behaviour.WAITS) {
            return true;
        }
        // Such calls may fill the limit before any other can overtake them, so a recent prompt answer is enough.
        if (promptSentAt - silentSince > 0 || now - promptAnsweredAt < LONG_NANOS) {
            return silence >= Math.max(LEAST_SILENCE_NANOS, Math.min(LONG_NANOS, OVERDUE * costs.referenceNanos()));
        }
        long idle = kind == null ? IDLE_NANOS : Math.max(IDLE_NANOS, OVERDUE * kind.usualNanos());
        return (acknowledged || kind == null) && silence >= idle;
    }

    /** Whether a stream has gone quiet. */
    boolean parksQuietStream(long silentSince, long now) {
        return !stalled && now - silentSince >= LONG_NANOS;
    }

    /** How long a stream of this kind counts at most, however busy it is. */
    static long longestStreamNanos(@Nullable Kind kind) {
        long usual = kind == null ? 0 : kind.streamNanos();
        return Math.max(SHORTEST_FEED_NANOS, Math.min(OVERDUE * usual, LONGEST_STREAM_NANOS));
    }

    private static long later(long first, long second) {
        return second - first > 0 ? second : first;
    }
}
