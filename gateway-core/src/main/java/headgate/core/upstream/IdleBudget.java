package headgate.core.upstream;

import headgate.core.concurrent.Quota;
import java.util.function.IntSupplier;

/** Bounds the idle connections of all pools together, by the descriptors and memory that clients leave over. */
public final class IdleBudget {
    /** How many places one thread sets aside at a time. */
    static final int SHARE = 16;

    final Quota count = new Quota(SHARE);
    private final IntSupplier max;

    /** The maximum is costly to work out, so requests go by its last value. Each look for expired ones renews that. */
    private volatile int lastMax;

    /** The maximum may change at any time. */
    public IdleBudget(IntSupplier max) {
        this.max = max;
    }

    boolean tryKeep() {
        return count.tryTake(1, lastMax) || count.tryTake(1, currentMax());
    }

    /** How many more may be kept. Negative when some must be closed. */
    int room() {
        return currentMax() - (int) count.used();
    }

    private int currentMax() {
        int current = max.getAsInt();
        lastMax = current;
        return current;
    }
}
