package headgate.limits.internal.concurrent;

/** Places in an atomic array that lie in different cache lines, so that threads seldom write to the same one. */
public final class Stripes {
    /** A power of two. More would cost every limiter and server memory, and save little. */
    private static final int COUNT =
            Math.min(16, Integer.highestOneBit(2 * Runtime.getRuntime().availableProcessors() - 1));

    /** The distance between two places: 64 bytes or more, for references as for longs. */
    public static final int STEP = 16;

    /** The length of such an array. */
    public static final int LENGTH = COUNT * STEP;

    private Stripes() {}

    /** The calling thread's place. A pool's threads have consecutive ids, and so get different ones. */
    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    public static int mine() {
        return ((int) Thread.currentThread().getId() & (COUNT - 1)) * STEP;
    }
}
