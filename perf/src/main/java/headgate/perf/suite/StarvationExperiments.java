package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.results.Threads.Experiment;
import headgate.perf.results.Threads.Variant;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.LoopResources;

/** Blocking on threads that others share. These are deliberately bad, and neither engine does so. */
final class StarvationExperiments {
    private static final int CALLS_PER_WORKER = 8;
    private static final int LOOP_CALLS = 40;

    private StarvationExperiments() {}

    static Experiment commonPool(Duration call) {
        int workers = ForkJoinPool.getCommonPoolParallelism();
        int calls = CALLS_PER_WORKER * workers;
        try (LimitedService service = LimitedService.start(Capacity.unlimited(call));
                ExecutorService own = Executors.newVirtualThreadPerTaskExecutor()) {
            FanOut shared = fanOut(calls, service, ForkJoinPool.commonPool());
            FanOut apart = fanOut(calls, service, own);
            return new Experiment(
                    "A fan-out of %d blocking calls of %d ms".formatted(calls, call.toMillis()),
                    "The common ForkJoin pool has a thread for each core but one. Block them, and all else that uses"
                            + " the pool waits: here, a health check submitted just after the calls.",
                    List.of(
                            Batch.variant("on the common pool", calls, workers, call, shared.millis()),
                            new Variant(
                                    "health check meanwhile",
                                    "behind the calls, at worst",
                                    (double) call.multipliedBy(CALLS_PER_WORKER).toMillis(),
                                    shared.healthMillis()),
                            Batch.variant("on its own executor", calls, calls, call, apart.millis()),
                            new Variant("health check meanwhile", "no wait", 0, apart.healthMillis())));
        }
    }

    static Experiment eventLoop(Duration call) {
        Duration blocked = call.multipliedBy(4);
        LoopResources loops = LoopResources.create("experiment", 1, true);
        try (LimitedService service = LimitedService.start(Capacity.unlimited(call));
                LimitedService slow = LimitedService.start(Capacity.unlimited(blocked))) {
            Mono<byte[]> get = HttpClient.newConnection()
                    .runOn(loops)
                    .get()
                    .uri(service.uri())
                    .responseContent()
                    .aggregate()
                    .asByteArray();
            callTogether(get);
            double free = callTogether(get);
            CompletableFuture<Double> blocking = Batch.submit(1, Batch.blockingCall(slow), loops.onClient(true));
            double stuck = callTogether(get);
            blocking.join();
            return new Experiment(
                    "%d non-blocking calls of %d ms on one event loop".formatted(LOOP_CALLS, call.toMillis()),
                    "One thread carries them all, so one blocking call holds them all up.",
                    List.of(
                            Batch.variant("nothing blocks", LOOP_CALLS, LOOP_CALLS, call, free),
                            new Variant(
                                    "one call blocks the loop for " + blocked.toMillis() + " ms",
                                    blocked.toMillis() + " ms + " + call.toMillis() + " ms",
                                    (double) blocked.plus(call).toMillis(),
                                    stuck)));
        } finally {
            loops.dispose();
        }
    }

    private static FanOut fanOut(int calls, LimitedService service, Executor executor) {
        CompletableFuture<Double> all = Batch.submit(calls, Batch.blockingCall(service), executor);
        CompletableFuture<Double> health = Batch.submit(1, () -> {}, ForkJoinPool.commonPool());
        return new FanOut(all.join(), health.join());
    }

    private static double callTogether(Mono<byte[]> get) {
        long start = System.nanoTime();
        Flux.range(0, LOOP_CALLS).flatMap(_ -> get).blockLast();
        return Batch.millisSince(start);
    }

    private record FanOut(double millis, double healthMillis) {}
}
