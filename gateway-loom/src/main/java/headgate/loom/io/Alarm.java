package headgate.loom.io;

import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where one thread waits. Whatever it may be waiting for rings the same alarm, so after each wait the thread looks at
 * all of those things again. A ring that comes before the wait is not lost.
 */
public final class Alarm implements Loop.Member {
    private static final int PIECES_PER_TURN = 32;

    private final Loop loop;
    private final Deadlines deadlines;
    private final Runnable unpark = this::unpark;
    private volatile boolean rung;
    private volatile @Nullable Thread parked;
    private int pieces;

    public Alarm(Loop loop, Deadlines deadlines) {
        this.loop = loop;
        this.deadlines = deadlines;
    }

    public static void ringIfAny(@Nullable Alarm alarm) {
        if (alarm != null) {
            alarm.ring();
        }
    }

    public void ring() {
        rung = true;
        if (parked != null) {
            loop.wake(unpark);
        }
    }

    /** Waits for a ring. Fails once a rule of the call's deadlines has expired. */
    public void await() throws TransferException {
        await(Deadlines.NEVER);
    }

    /** The same, but for at most so long. */
    public void await(long nanos) throws TransferException {
        long left = deadlines.nanosLeft();
        Failure expired = left > 0 ? null : deadlines.expired();
        if (expired != null) {
            throw new TransferException(expired);
        }
        park(left > Loop.HORIZON_NANOS ? nanos : Math.min(left, nanos));
    }

    /**
     * Call it for each piece that is moved. A virtual thread that never waits is never preempted, so it yields here.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    public void shareCarrier() {
        if (++pieces % PIECES_PER_TURN == 0) {
            Thread.yield();
        }
    }

    /** One alarm of each call is a member of its loop, and is rung shortly before a distant deadline. */
    @Override
    public void sweep(long now) {
        if (parked != null && deadlines.nanosLeft() <= Loop.HORIZON_NANOS) {
            ring();
        }
    }

    private void park(long nanos) {
        parked = Thread.currentThread();
        if (!rung && nanos == Deadlines.NEVER) {
            LockSupport.park(this);
        } else if (!rung) {
            LockSupport.parkNanos(this, nanos);
        }
        parked = null;
        rung = false;
    }

    private void unpark() {
        LockSupport.unpark(parked);
    }
}
