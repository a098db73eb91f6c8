package headgate.core.upstream;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** Bounds the idle connections of all pools together, by the descriptors and memory that clients leave over. */
public final class IdleBudget {
    final AtomicInteger count = new AtomicInteger();
    private final IntSupplier max;

    /** The maximum may change at any time. */
    public IdleBudget(IntSupplier max) {
        this.max = max;
    }

    /** How many more may be kept. Negative when some must be closed. */
    int room() {
        return max.getAsInt() - count.get();
    }
}
