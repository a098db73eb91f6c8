package headgate.perf.simulate;

import headgate.limits.Outcome;
import org.jspecify.annotations.Nullable;

/** One try at a request. All times are in seconds. */
final class Call {
    /**
     * What a client asks for, the same on each try.
     *
     * @param work until the first piece: on a worker, or idle if its kind needs none
     * @param doomed whether it gets an error whatever the load
     * @param sender the index of its {@link Scenario.Sender}
     */
    record Request(Work kind, String name, double work, int pieces, boolean doomed, int shard, int sender) {}

    final Request request;
    final double arrived;
    final int attempt;

    int shard;
    int piecesLeft;
    double admitted;
    /** When its next step ends, on the clock of whichever heap holds it. */
    double due;
    /** When the first piece of its body came, if it came before the end. */
    double firstPiece = Double.NaN;

    Outcome outcome = Outcome.SUCCESS;
    /** Set while the gateway waits for the answer. */
    Gate.@Nullable Exit exit;
    /** Its client has had an answer or has given up. */
    boolean settled;

    Call(Request request, double arrived, int attempt) {
        this.request = request;
        this.arrived = arrived;
        this.attempt = attempt;
        shard = request.shard();
        piecesLeft = request.pieces();
    }

    boolean hasBegun() {
        return !Double.isNaN(firstPiece);
    }

    static int byDue(Call a, Call b) {
        return Double.compare(a.due, b.due);
    }
}
