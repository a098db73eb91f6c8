package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.function.Consumer;

/** One gateway's limiter, as the simulation sees it. */
interface Gate {
    /** Runs {@code admit} now, or later, or never if the request is shed. */
    void offer(Scenario.Sender sender, Consumer<Exit> admit);

    /** How an admitted call ends. */
    interface Exit {
        void leave(Outcome outcome, long latencyNanos);
    }
}
