package headgate.perf.simulate;

import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;

/** Workers behind a first-in, first-out queue. Work that was accepted is never cancelled, except a stream's. */
final class Shard {
    private final Scenario scenario;
    private final Queue<Call> waiting = new ArrayDeque<>();
    private final Queue<Call> running = new PriorityQueue<>(Call::byDue);
    private final int index;
    private int workers;
    private double slowness = 1;
    private boolean frozen;

    /** The work that a call running since the start would have got. All running calls advance at one speed. */
    private double progress;

    private double speed;
    private double updated;
    /** The cost of recent refusals, which the next call to get a worker pays. */
    private double debt;

    Shard(Scenario scenario, int index) {
        this.index = index;
        this.scenario = scenario;
    }

    void enter(Stage stage, double now) {
        if (stage.servers().isEmpty()) {
            workers = stage.workers() / scenario.shards();
        } else {
            workers = stage.servers().get(index).workers();
            slowness = stage.servers().get(index).slowness();
        }
        frozen = stage.frozen();
        dispatch(now);
    }

    boolean failsEveryCall() {
        return slowness == 0;
    }

    /** Takes the call, unless it has to be refused. */
    boolean accept(Call call, double now) {
        if (running.size() >= workers && waiting.size() >= scenario.backlog()) {
            debt += scenario.refusalCostMs() / 1000;
            return false;
        }
        waiting.add(call);
        dispatch(now);
        return true;
    }

    /** When the next call ends, if nothing changes. */
    double nextEnd() {
        Call next = running.peek();
        return next == null || frozen ? Double.POSITIVE_INFINITY : updated + Math.max(0, next.due - progress) / speed;
    }

    /** Ends the step that is due. A call with pieces left keeps its worker, and its count falls below 0 at its end. */
    Call end(double now) {
        Call call = running.remove();
        // A stream whose client has left stops at its next piece.
        call.piecesLeft = call.exit == null ? -1 : call.piecesLeft - 1;
        if (call.piecesLeft >= 0) {
            call.due += call.request.kind().gapMs() / 1000;
            running.add(call);
        }
        dispatch(now);
        return call;
    }

    private void dispatch(double now) {
        progress += (now - updated) * speed;
        updated = now;
        while (!waiting.isEmpty() && (running.size() < workers || scenario.thrash() > 0)) {
            Call call = waiting.remove();
            if (call.exit == null && call.piecesLeft > 0) {
                continue;
            }
            call.due = progress + call.request.work() * slowness + debt;
            debt = 0;
            running.add(call);
        }
        double crowding = scenario.thrash() > 0 ? Math.max(1, (double) running.size() / workers) : 1;
        speed = frozen ? 0 : 1 / (crowding * (1 + scenario.thrash() * (crowding - 1)));
    }
}
