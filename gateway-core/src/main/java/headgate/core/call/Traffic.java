package headgate.core.call;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What all calls share, whichever configuration they began under. */
public final class Traffic {
    /** How far a drain has come. */
    public enum Stage {
        SERVING,
        /** Not ready, and telling clients to close, but still serving. */
        WARNING,
        REFUSING
    }

    final AtomicInteger calls = new AtomicInteger();
    volatile Stage stage = Stage.SERVING;

    private final MemoryBudget memory = new MemoryBudget();
    private final AtomicLong bufferedBytes = new AtomicLong();
    final LongSupplier clock;
    private final OwnDelay ownDelay;

    public Traffic(LongSupplier nanoTime) {
        this.clock = nanoTime;
        this.ownDelay = new OwnDelay(nanoTime);
    }

    public long now() {
        return clock.getAsLong();
    }

    public OwnDelay ownDelay() {
        return ownDelay;
    }

    public Arrival arrival() {
        return new Arrival(now(), stage == Stage.REFUSING);
    }

    public int calls() {
        return calls.get();
    }

    public MemoryBudget memory() {
        return memory;
    }

    public void enter(Stage next) {
        stage = next;
    }

    public boolean isDraining() {
        return stage != Stage.SERVING;
    }

    boolean tryBuffer(long bytes, long maxBuffered) {
        if (bufferedBytes.addAndGet(bytes) <= maxBuffered) {
            return true;
        }
        unbuffer(bytes);
        return false;
    }

    void unbuffer(long bytes) {
        bufferedBytes.addAndGet(-bytes);
    }

    public long bufferedBytes() {
        return bufferedBytes.get();
    }
}
