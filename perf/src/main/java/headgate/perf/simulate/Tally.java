package headgate.perf.simulate;

import headgate.limits.Outcome;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;

/** What became of the requests that arrived in a scenario's scored span. */
final class Tally {
    // Latency up to these multiples of an idle service's costs no points.
    private static final double FREE_P50 = 1.5;
    private static final double FREE_P99 = 2;

    private final Scenario scenario;
    private final long deadline;
    private final Histogram alone;
    private final Histogram inTime;
    private final long[] sent;
    private final long[] served;
    private final long[] admittedByReplica;
    private double servable;
    private long freeServed;
    private long freeAdmitted;
    private long refusedByService;

    Tally(Scenario scenario) {
        this.scenario = scenario;
        deadline = Run.nanos(scenario.deadline());
        alone = new Histogram(1000, deadline, 3);
        inTime = new Histogram(1000, deadline, 3);
        sent = new long[scenario.senders().size()];
        served = new long[sent.length];
        admittedByReplica = new long[scenario.replicas()];
    }

    void onArrival(Call call, double latencyAlone, double servableShare) {
        if (isScored(call)) {
            sent[call.request.sender()]++;
            if (call.attempt > 1) {
                return;
            }
            if (call.request.kind().isFree()) {
                servable += servableShare;
            } else if (!call.request.doomed()) {
                alone.recordValue(Math.min(deadline, Run.nanos(latencyAlone)));
                servable += latencyAlone <= scenario.deadline() ? servableShare : 0;
            }
        }
    }

    void onAdmission(Call call, int replica) {
        admittedByReplica[replica] += isScored(call) ? 1 : 0;
        freeAdmitted += isScored(call) && call.request.kind().isFree() ? 1 : 0;
    }

    void onAnswer(Call call, double latency) {
        if (!isScored(call)) {
            return;
        }
        if (call.outcome == Outcome.OVERLOADED || call.outcome == Outcome.FAILED) {
            refusedByService++;
        } else if (call.request.kind().isFree()) {
            freeServed += call.outcome == Outcome.SUCCESS ? 1 : 0;
        } else if (call.outcome == Outcome.SUCCESS && latency <= scenario.deadline()) {
            served[call.request.sender()]++;
            inTime.recordValue(Run.nanos(latency));
        }
    }

    private boolean isScored(Call call) {
        return call.arrived >= scenario.from() && call.arrived < scenario.to();
    }

    double score() {
        double latency = Math.min(1, FREE_P50 / latencyRatio(50)) * Math.min(1, FREE_P99 / latencyRatio(99));
        return Math.min(100, goodputPercent()) * Math.sqrt(latency);
    }

    /** Answers within the deadline, over those that a perfect limiter would get. */
    double goodputPercent() {
        return 100 * (inTime.getTotalCount() + freeServed) / servable;
    }

    /** Latency of admitted requests, with their wait, over an idle service's. Late ones count at the deadline, and calls that need no worker are left out. */
    double latencyRatio(double percentile) {
        double amongInTime = percentile * (admitted() - freeAdmitted - refusedByService) / inTime.getTotalCount();
        double seen = amongInTime <= 100 ? inTime.getValueAtPercentile(amongInTime) : deadline;
        return seen / alone.getValueAtPercentile(percentile);
    }

    double shedPercent() {
        return 100 - 100.0 * admitted() / Arrays.stream(sent).sum();
    }

    private long admitted() {
        return admittedByReplica().sum();
    }

    LongStream admittedByReplica() {
        return Arrays.stream(admittedByReplica);
    }

    double refusedByServicePercent() {
        return 100.0 * refusedByService / Arrays.stream(sent).sum();
    }

    double servedPercent(int sender) {
        return 100.0 * served[sender] / sent[sender];
    }
}
