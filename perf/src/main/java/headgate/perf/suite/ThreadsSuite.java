package headgate.perf.suite;

import headgate.perf.results.Threads;
import headgate.perf.results.Threads.Experiment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The classic experiments with threads, in this process, on real HTTP calls. No gateway takes part.
 *
 * @param shortCall the length of a call in most experiments
 * @param longCall the length of a call where there are 200 of them
 */
public record ThreadsSuite(Duration shortCall, Duration longCall) {
    public static ThreadsSuite of(boolean quick) {
        return new ThreadsSuite(Duration.ofMillis(250), quick ? Duration.ofMillis(250) : Duration.ofSeconds(1));
    }

    public Duration length() {
        return longCall.multipliedBy(21).plusSeconds(4);
    }

    public Threads run(Bench bench) {
        bench.progress().step("blocking calls on pools, virtual threads and an event loop");
        PoolExperiments.warmUp();
        // The longest runs mostly wait, each on a service of its own, so the others take their turns meanwhile.
        CompletableFuture<Experiment> fewWorkers = Batch.aside(() -> PoolExperiments.fewWorkers(longCall));
        Experiment eventLoop = StarvationExperiments.eventLoop(shortCall);
        CompletableFuture<Experiment> manyCalls = Batch.aside(() -> PoolExperiments.manyCalls(longCall));
        List<Experiment> experiments = new ArrayList<>();
        Experiment commonPool = StarvationExperiments.commonPool(shortCall);
        experiments.add(PoolExperiments.boundedPool(shortCall));
        experiments.add(manyCalls.join());
        experiments.add(fewWorkers.join());
        experiments.add(commonPool);
        experiments.add(eventLoop);
        bench.progress().step("CPU-bound work");
        experiments.add(ComputeExperiment.run());
        return new Threads(experiments);
    }
}
