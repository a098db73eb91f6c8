package headgate.core.call;

import headgate.core.body.SpillArea;
import headgate.core.concurrent.Quota;
import java.util.concurrent.atomic.LongAdder;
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

    final LongAdder callsStarted = new LongAdder();
    final LongAdder callsEnded = new LongAdder();
    volatile Stage stage = Stage.SERVING;

    private final SpillArea spill = new SpillArea();
    private final MemoryBudget memory = new MemoryBudget();
    private final Quota bufferedBytes = new Quota(MemoryBudget.SHARE);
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

    public long callsStarted() {
        return callsStarted.sum();
    }

    /** Never 0 while a call is open, since the ends are read first. */
    public int calls() {
        long ended = callsEnded.sum();
        return (int) (callsStarted.sum() - ended);
    }

    public SpillArea spill() {
        return spill;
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
        return bufferedBytes.tryTake(bytes, maxBuffered);
    }

    void unbuffer(long bytes) {
        bufferedBytes.giveBack(bytes);
    }

    public long bufferedBytes() {
        return bufferedBytes.used();
    }
}
