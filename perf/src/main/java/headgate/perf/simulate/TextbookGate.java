package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.function.Consumer;

/** The formula that articles give: on every answer, limit = limit x fastest latency / this latency + 4. */
final class TextbookGate implements Gate, Gate.Exit {
    private static final int QUEUE_ALLOWANCE = 4;
    private static final int CEILING = 5000;

    private double limit = 20;
    private long fastest = Long.MAX_VALUE;
    private int inFlight;

    @Override
    public void offer(Scenario.Sender sender, String name, Consumer<Exit> admit, Runnable shed) {
        if (inFlight < (int) limit) {
            inFlight++;
            admit.accept(this);
        } else {
            shed.run();
        }
    }

    @Override
    public void leave(Outcome outcome, long latencyNanos) {
        inFlight--;
        if (outcome != Outcome.OVERLOADED) {
            fastest = Math.min(fastest, latencyNanos);
            limit = Math.min(CEILING, limit * fastest / latencyNanos + QUEUE_ALLOWANCE);
        }
    }
}
