package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.function.Consumer;

/** One gateway's limiter, as the simulation sees it. */
interface Gate {
    /** Runs {@code admit} or {@code shed}, now or later. The name is the call's path. */
    void offer(Scenario.Sender sender, String name, Consumer<Exit> admit, Runnable shed);

    /** How an admitted call goes on, and ends. */
    interface Exit {
        /** A piece of the answer came, and more will follow. */
        default void piece() {}

        void leave(Outcome outcome, long latencyNanos);
    }
}
