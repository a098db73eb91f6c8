package headgate.loom.io;

import headgate.core.call.MemoryBudget;
import headgate.core.http.WireLimits;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.xnio.XnioIoThread;

/**
 * One I/O thread and its sockets. A call's server connection is on the same loop as its client.
 *
 * <p>A periodic sweep looks at every deadline, so a request sets no timer.
 */
public final class Loop {
    private static final long SWEEP_MILLIS = 100;

    /** A deadline further off than this is sure to meet a sweep before it is due. */
    static final long HORIZON_NANOS = TimeUnit.MILLISECONDS.toNanos(4 * SWEEP_MILLIS);

    private static final ThreadFactory VIRTUAL = Thread.ofVirtual()
            .name("headgate-call")
            .inheritInheritableThreadLocals(false)
            .factory();

    /** What the sweep visits. Its methods run on the loop's thread. */
    public interface Member {
        void sweep(long now);

        /** The port takes no new connections. It is repeated at each sweep. */
        default void drain() {}

        /** The socket has closed, or the whole port. */
        default void closed() {}
    }

    /** Large enough for a TLS record. */
    public final BufferPool buffers = new BufferPool(Inlet.CAPACITY, false);

    /** No frame that Undertow builds in such a buffer exceeds what every HTTP/2 client accepts. */
    public final BufferPool undertowBuffers = new BufferPool(16 * 1024, false);

    /** Held only by a running thread, so there are about as many as cores. What a peer does not take is copied out. */
    final BufferPool bulkBuffers = new BufferPool(WireLimits.READ_AHEAD, true);

    /** Only for the I/O thread. The JDK reads into a heap buffer through a direct one, which this spares. */
    final ByteBuffer readBuffer = ByteBuffer.allocateDirect(Inlet.CAPACITY);

    private final WakeBatcher wakes = new WakeBatcher(this);
    final MemoryBudget memory;
    private final XnioIoThread thread;
    private final Set<Member> members = ConcurrentHashMap.newKeySet();
    private boolean draining;

    public Loop(XnioIoThread thread, MemoryBudget memory) {
        this.memory = memory;
        this.thread = thread;
        sweepLater();
    }

    /** Starts a virtual thread. */
    public static void spawn(Runnable task) {
        VIRTUAL.newThread(task).start();
    }

    public XnioIoThread thread() {
        return thread;
    }

    public boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Runs the task on this loop's thread. Returns false if the port has closed, and all its sockets with it. */
    public boolean execute(Runnable task) {
        try {
            thread.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    /** Runs an action that starts or unparks a thread, now or at the end of this round of sockets. */
    public void wake(Runnable action) {
        wakes.add(action);
    }

    /** True if calls are woken together, and the I/O thread has its next turn once they have all run. */
    boolean runsInRounds() {
        return wakes.batches();
    }

    public void add(Member member) {
        members.add(member);
    }

    public void remove(Member member) {
        members.remove(member);
    }

    public void drain() {
        draining = true;
        sweep();
    }

    /** Cuts every connection, which wakes every call. */
    public void closeAll() {
        members.forEach(Member::closed);
    }

    private void sweepLater() {
        try {
            thread.executeAfter(
                    () -> {
                        sweepLater();
                        sweep();
                    },
                    SWEEP_MILLIS,
                    TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException portClosed) {
            // No socket is left to look at.
        }
    }

    private void sweep() {
        long now = System.nanoTime();
        for (Member member : members) {
            if (draining) {
                member.drain();
            }
            member.sweep(now);
        }
    }
}
