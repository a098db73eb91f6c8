package headgate.limits.internal.fleet;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** How many permits a limiter could have used since it last claimed some. Takes no lock. */
final class Demand {
    private final AtomicInteger peak = new AtomicInteger();
    private final LongAdder refusals = new LongAdder();

    void note(int calls) {
        if (calls > peak.get()) {
            peak.accumulateAndGet(calls, Math::max);
        }
    }

    void noteRefusal() {
        refusals.increment();
    }

    /**
     * Ends the period and starts another. Each refused call counts as if all had come at once: that is too much, but
     * the next period shows what was really used.
     */
    long take(int callsNow) {
        return Math.max(peak.getAndSet(callsNow), callsNow) + refusals.sumThenReset();
    }
}
