package headgate.perf.simulate;

import headgate.limits.Outcome;
import org.jspecify.annotations.Nullable;

/** One request. All times are in seconds. */
final class Call {
    final double arrived;
    final double work;
    /** Gets an error whatever the load. */
    final boolean doomed;

    final int shard;
    /** The index of its {@link Scenario.Sender}. */
    final int sender;

    double admitted;
    /** When its next step ends, on the clock of whichever heap holds it. */
    double due;

    Outcome outcome = Outcome.SUCCESS;
    /** Set while the gateway waits for the answer. */
    Gate.@Nullable Exit exit;

    Call(double arrived, double work, boolean doomed, int shard, int sender) {
        this.arrived = arrived;
        this.work = work;
        this.doomed = doomed;
        this.shard = shard;
        this.sender = sender;
    }

    static int byDue(Call a, Call b) {
        return Double.compare(a.due, b.due);
    }
}
