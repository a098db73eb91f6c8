package headgate.core.call;

import headgate.core.concurrent.Quota;

/**
 * One bound for all that clients can make the gateway hold, on the heap or in direct buffers. What is large is refused
 * first, so that ordinary requests still pass, and some room is always left for refusals.
 */
public final class MemoryBudget {
    /** What memory is wanted for, and how many sixteenths of the budget may be in use for it to be given. */
    enum Use {
        /** Compressors, which a response can do without. */
        OPTIONAL(6),
        /** Bodies, and heads of unusual size. */
        BULK(11),
        ORDINARY(14),
        REFUSAL(16);

        /** Up to this size a head or a body is ordinary. */
        static final int SMALL = 8 << 10;

        private final int sixteenths;

        Use(int sixteenths) {
            this.sixteenths = sixteenths;
        }

        static Use forSize(long bytes) {
            return bytes <= SMALL ? ORDINARY : BULK;
        }
    }

    /** The heap that an idle gateway needs, with room for its logs and a scrape. */
    private static final long BASE_HEAP = 48L << 20;

    /** The heap for one route or pool: its settings, counters and history. */
    private static final long PER_ENTRY = 8 << 10;

    private static final long LEAST = 8L << 20;

    /** What one thread sets aside at a time: enough for some twenty calls. */
    static final long SHARE = 256 << 10;

    private final Quota held = new Quota(SHARE);
    private long heap = Runtime.getRuntime().maxMemory();
    private long direct = heap;
    private int entries;
    private volatile long max;
    private volatile boolean overdrawn;

    MemoryBudget() {
        resize();
    }

    /** Until this is called, both limits are taken to be the heap's, as they are by default. */
    public synchronized void fitTo(long maxHeap, long maxDirect) {
        heap = maxHeap;
        direct = maxDirect;
        resize();
    }

    /** Leaves room for so many routes and pools. */
    public synchronized void leaveRoomFor(int routesAndPools) {
        entries = routesAndPools;
        resize();
    }

    /** Half, since a collector needs free heap to work in, and buffer pools round sizes up. */
    private void resize() {
        max = Math.max(LEAST, Math.min(heap - BASE_HEAP - entries * PER_ENTRY, direct) / 2);
    }

    public long max() {
        return max;
    }

    public long held() {
        return held.used();
    }

    /** False while an engine must read only small pieces ahead of their use. */
    public boolean allowsReadAhead() {
        if (overdrawn && held.used() < bound(Use.BULK)) {
            overdrawn = false;
        }
        return !overdrawn;
    }

    /** Counts bytes that have been read already, and so cannot be refused. */
    public void takeForReadAhead(long bytes) {
        if (!tryTake(bytes, Use.BULK)) {
            held.take(bytes);
            overdrawn = true;
        }
    }

    boolean tryTake(long bytes, Use use) {
        return held.tryTake(bytes, bound(use));
    }

    private long bound(Use use) {
        return max / 16 * use.sixteenths;
    }

    public void giveBack(long bytes) {
        held.giveBack(bytes);
    }
}
