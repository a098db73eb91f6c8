package headgate.core.call;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One of a call's four flows of bytes: from the client, to the server, from the server, or to the client. One thread
 * at a time reports on a leg, and any thread may read it.
 */
public final class Leg {
    private final LongSupplier clock;
    private CallMemory.@Nullable Flow flow;
    private final Runnable onWaitChanged;
    private long quota;
    private long moved;

    private volatile boolean waiting;
    /** While waiting: when the wait began, less the earlier waits since the quota was last met. */
    private volatile long waitingSince;

    private long waitedNanos;
    private volatile long lastMovedAt;

    /** @param quota the bytes that must move before the time waited starts again from zero */
    Leg(LongSupplier clock, long quota, long now, Runnable onWaitChanged) {
        this.onWaitChanged = onWaitChanged;
        this.clock = clock;
        this.quota = quota;
        this.lastMovedAt = now;
    }

    /**
     * Says whether the call is held up by this leg's peer: it has nothing to read from it, or bytes that it has not
     * taken. Safe to repeat.
     */
    public void waiting(boolean nowWaiting) {
        if (nowWaiting == waiting) {
            return;
        }
        long now = clock.getAsLong();
        if (nowWaiting) {
            waitingSince = now - waitedNanos;
        } else {
            waitedNanos = now - waitingSince;
        }
        waiting = nowWaiting;
        onWaitChanged.run();
        if (flow != null) {
            flow.backedUp(nowWaiting);
        }
    }

    /** For a leg towards a peer: what that peer has not taken is held in memory. */
    void chargeTo(CallMemory.Flow memory) {
        flow = memory;
    }

    /** The peer has given or taken so many more bytes. */
    public void moved(long bytes) {
        if (bytes > 0) {
            moved(bytes, clock.getAsLong());
        }
    }

    void moved(long bytes, long now) {
        lastMovedAt = now;
        moved += bytes;
        if (moved >= quota) {
            moved = 0;
            waitedNanos = 0;
            waitingSince = now;
        }
    }

    /** For a new attempt, which starts with no waits held against it. */
    void reset(long now) {
        waiting(false);
        waitedNanos = 0;
        lastMovedAt = now;
    }

    /** From now on any byte is progress. */
    void dropQuota() {
        quota = 1;
    }

    boolean isWaiting() {
        return waiting;
    }

    /** How long this leg has been waited on since it last met its quota. */
    long waitedNanos(long now) {
        return waiting ? now - waitingSince : waitedNanos;
    }

    long lastMovedAt() {
        return lastMovedAt;
    }
}
