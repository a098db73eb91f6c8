package headgate.perf.simulate;

import headgate.limits.Outcome;
import headgate.limits.Priority;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service, its load over time, and the span in which requests are scored.
 *
 * @param from the first second that is scored
 * @param deadline the seconds after which an answer is of no use to the client; no gateway knows it
 * @param shards how many queues the workers are split over; a call joins one at random
 * @param thrash above 0 there is no queue: with x calls a worker, each runs at 1 / (x (1 + thrash (x - 1)))
 * @param backlog how many calls may wait for a worker; the service answers any more with a 503
 * @param refusalCostMs the work that each such 503 costs
 * @param networkMs the mean delay between service and gateway; half of it is jitter
 * @param replicas how many gateways share the requests; the last of several joins when scoring starts
 * @param errorsAre what a stage's errors are: {@code OVERLOADED} for a 503, {@code FAILED} for a 500
 * @param attempts how often a client tries, when it is shed or its deadline passes
 * @param retryMs how long it waits between tries
 * @param kinds the kinds of call. Of one that comes in pieces, the first piece must meet the deadline
 */
record Scenario(
        String name,
        String family,
        String description,
        double from,
        double to,
        double deadline,
        int shards,
        double thrash,
        int backlog,
        double refusalCostMs,
        double networkMs,
        int replicas,
        Outcome errorsAre,
        int attempts,
        double retryMs,
        List<Sender> senders,
        List<Work> kinds,
        List<Stage> stages) {

    /** A share of the requests, with their priority and their key for fair sharing. */
    record Sender(double share, Priority priority, @Nullable String key) {}

    /** Requests a second. */
    double rate(Stage stage) {
        double shares = stage.mix().stream().mapToDouble(Double::doubleValue).sum();
        return unitRate(stage) * shares;
    }

    /** How many workers the stage's calls would keep busy. */
    double demand(Stage stage) {
        double seconds = 0;
        for (int i = 0; i < stage.mix().size(); i++) {
            seconds += stage.mix().get(i) * kinds.get(i).workerSeconds(stage);
        }
        return unitRate(stage) * seconds * (1 - stage.errors());
    }

    /** The rate of a kind whose part in the mix is 1. A load of 1 is all that the first stage can serve of the first. */
    private double unitRate(Stage stage) {
        Stage first = stages.getFirst();
        return stage.load() * (first.capacity() / (kinds.getFirst().workerSeconds(first) * 1000 / first.meanMs()));
    }

    /** Whether the service could serve every request, so that shedding any is a mistake. */
    boolean isHealthy() {
        return family.equals("healthy") || family.equals("start-up");
    }
}
