package headgate.limits.internal.gradient;

import java.util.function.LongSupplier;

/** Thins out samples that come faster than the gradient has any use for, so that their cost stays bounded. */
final class Sampler {
    /** One sample in this time, or 20,000 a second, gives a precise reading in a few milliseconds. */
    private static final long SPACING_NANOS = 50_000;
    /** The clock is read once in so many samples. */
    private static final int BATCH = 64;
    /** Thinner than this saves nothing more, and would be slow to notice that traffic has ebbed. */
    private static final int LONGEST_STRIDE = 64;
    /** Fibonacci hashing picks evenly among consecutive numbers, and does not fall into step with a pattern of calls. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final LongSupplier clock;
    private volatile int stride = 1;
    private int taken;
    private long batchBegan;

    Sampler(LongSupplier clock) {
        this.clock = clock;
        batchBegan = clock.getAsLong();
    }

    /** How many calls the one with this number stands for, or 0 to leave it out. Safe from any thread. */
    int weightOf(int number) {
        int oneIn = stride;
        return (Integer.toUnsignedLong(number * GOLDEN_RATIO) * oneIn) >>> Integer.SIZE == 0 ? oneIn : 0;
    }

    /** Counts a sample that was used. One thread at a time. */
    void onTaken() {
        if (++taken == BATCH) {
            long now = clock.getAsLong();
            long fitting = SPACING_NANOS * BATCH * stride / Math.max(1, now - batchBegan);
            stride = (int) Math.max(1, Math.min(fitting, LONGEST_STRIDE));
            batchBegan = now;
            taken = 0;
        }
    }
}
