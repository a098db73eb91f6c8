package headgate.loom;

import java.util.ArrayList;
import java.util.List;

/**
 * Starts and wakes calls for an I/O thread. With one core, the I/O thread and the carrier would take it from each other
 * for every request, so there the calls of a whole round are handed over together, and the core with them.
 */
final class Handoff {
    private final boolean oneCore = Runtime.getRuntime().availableProcessors() == 1;
    private final Loop loop;
    private List<Runnable> due = new ArrayList<>();

    Handoff(Loop loop) {
        this.loop = loop;
    }

    /** Call it on the loop's thread. The action must not block. */
    void add(Runnable action) {
        if (!oneCore) {
            action.run();
            return;
        }
        due.add(action);
        if (due.size() == 1 && !loop.execute(this::flush)) {
            flush();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only a hint: asleep instead, this thread would cut in as it woke.
    private void flush() {
        List<Runnable> round = due;
        due = new ArrayList<>();
        if (round.size() == 1) {
            round.getFirst().run();
        } else {
            Calls.spawn(() -> round.forEach(Runnable::run));
        }
        Thread.yield();
    }
}
