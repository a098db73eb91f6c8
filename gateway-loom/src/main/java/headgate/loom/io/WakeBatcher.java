package headgate.loom.io;

import java.util.ArrayList;
import java.util.List;

/**
 * Starts and wakes calls for an I/O thread. With one core, the I/O thread and the carrier would preempt each other for
 * every request, so there the calls of a whole round of sockets are woken together.
 */
final class WakeBatcher {
    private final boolean oneCore = Runtime.getRuntime().availableProcessors() == 1;
    private final Loop loop;
    private List<Runnable> due = new ArrayList<>();

    WakeBatcher(Loop loop) {
        this.loop = loop;
    }

    boolean batches() {
        return oneCore;
    }

    void add(Runnable action) {
        if (!oneCore || !loop.isCurrent()) {
            action.run();
            return;
        }
        due.add(action);
        if (due.size() == 1 && !loop.execute(this::flush)) {
            flush();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yield so the batch can run. Waking from sleep would preempt it.
    private void flush() {
        List<Runnable> round = due;
        due = new ArrayList<>();
        if (round.size() == 1) {
            round.getFirst().run();
        } else {
            Loop.spawn(() -> round.forEach(Runnable::run));
        }
        Thread.yield();
    }
}
