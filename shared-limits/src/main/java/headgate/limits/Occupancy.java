package headgate.limits;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The permits that are out, under whichever policy they were given. Takes no lock. */
final class Occupancy {
    // The difference of these two is what is in flight, and the first is what was admitted.
    private final AtomicLong entered = new AtomicLong();
    private final AtomicLong left = new AtomicLong();
    /** Those in flight that observe mode let past the limit. */
    private final AtomicInteger excess = new AtomicInteger();

    boolean tryEnter(long limit) {
        while (true) {
            long before = entered.get();
            if (before - left.get() >= limit) {
                return false;
            }
            if (entered.compareAndSet(before, before + 1)) {
                return true;
            }
        }
    }

    /** Takes back an entry that was never used. */
    void undoEntry() {
        entered.decrementAndGet();
    }

    void enterAsExcess() {
        excess.incrementAndGet();
        entered.incrementAndGet();
    }

    /** Takes back a {@link #leave}, whatever the limit. */
    void comeBack(boolean wasExcess) {
        if (wasExcess) {
            excess.incrementAndGet();
        }
        left.decrementAndGet();
    }

    void leave(boolean wasExcess) {
        left.incrementAndGet();
        if (wasExcess) {
            excess.decrementAndGet();
        }
    }

    /** Never less than was in flight at the start of the call. */
    int inFlight() {
        long gone = left.get();
        return (int) (entered.get() - gone);
    }

    int excess() {
        return excess.get();
    }

    long admitted() {
        return entered.get();
    }
}
