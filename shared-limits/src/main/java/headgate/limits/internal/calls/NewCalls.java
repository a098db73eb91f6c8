package headgate.limits.internal.calls;

import headgate.limits.internal.concurrent.Stripes;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The calls that began since the last sweep, as one lock-free stack for each stripe. */
final class NewCalls {
    private final AtomicReferenceArray<@Nullable TimedCall> newest = new AtomicReferenceArray<>(Stripes.LENGTH);

    void add(TimedCall call) {
        int stripe = Stripes.mine();
        do {
            call.previous = newest.get(stripe);
        } while (!newest.compareAndSet(stripe, call.previous, call));
    }

    boolean isEmpty() {
        for (int stripe = 0; stripe < Stripes.LENGTH; stripe += Stripes.STEP) {
            if (newest.get(stripe) != null) {
                return false;
            }
        }
        return true;
    }

    /** Forgets all, and adds those that are still open to the list. */
    void moveOpenTo(List<TimedCall> open) {
        for (int stripe = 0; stripe < Stripes.LENGTH; stripe += Stripes.STEP) {
            TimedCall call = newest.getAndSet(stripe, null);
            while (call != null) {
                if (!call.isOver()) {
                    open.add(call);
                }
                TimedCall previous = call.previous;
                call.previous = null;
                call = previous;
            }
        }
    }
}
