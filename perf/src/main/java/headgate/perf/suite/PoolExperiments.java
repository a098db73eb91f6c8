package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.results.Threads.Experiment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Blocking calls on pools of platform threads and on virtual threads. */
final class PoolExperiments {
    private PoolExperiments() {}

    static void warmUp() {
        time(200, Capacity.UNLIMITED, virtual(), call -> call).join();
    }

    static Experiment boundedPool(Duration call) {
        Capacity service = Capacity.unlimited(call);
        ExecutorService pool = new ThreadPoolExecutor(8, 16, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(100));
        CompletableFuture<Double> pooled = time(40, service, pool, task -> task);
        double virtual = time(40, service, virtual(), task -> task).join();
        double permitted =
                time(40, service, virtual(), behind(new Semaphore(8))).join();
        return new Experiment(
                "40 calls of " + call.toMillis() + " ms",
                "A pool grows past its core size only when its queue is full, so 8 threads do all the work."
                        + " Permits put the same bound on virtual threads.",
                List.of(
                        Batch.variant("platform pool (8, 16, queue 100)", 40, 8, call, pooled.join()),
                        Batch.variant("virtual threads", 40, 40, call, virtual),
                        Batch.variant("virtual threads behind 8 permits", 40, 8, call, permitted)));
    }

    static Experiment manyCalls(Duration call) {
        return twoHundredCalls(Capacity.unlimited(call), "", "While calls only wait, more threads finish them sooner.");
    }

    static Experiment fewWorkers(Duration call) {
        return twoHundredCalls(
                new Capacity(10, call, 0),
                ", to a service with 10 workers",
                "The service sets the pace. More threads only move the queue into it, which is what a limit prevents.");
    }

    private static Experiment twoHundredCalls(Capacity service, String where, String lesson) {
        Duration call = service.work();
        CompletableFuture<Double> pooled = time(200, service, Executors.newFixedThreadPool(20), task -> task);
        double virtual = time(200, service, virtual(), task -> task).join();
        return new Experiment(
                "200 calls of " + call.toMillis() + " ms" + where,
                lesson,
                List.of(
                        Batch.variant("20 platform threads", 200, Math.min(20, service.workers()), call, pooled.join()),
                        Batch.variant("virtual threads", 200, Math.min(200, service.workers()), call, virtual)));
    }

    /** Times calls to a service of their own, then closes it and the executor. */
    private static CompletableFuture<Double> time(
            int calls, Capacity capacity, ExecutorService executor, UnaryOperator<Runnable> wrap) {
        return Batch.aside(() -> {
            try (executor;
                    LimitedService service = LimitedService.start(capacity)) {
                return Batch.submit(calls, wrap.apply(Batch.blockingCall(service)), executor)
                        .join();
            }
        });
    }

    private static UnaryOperator<Runnable> behind(Semaphore permits) {
        return task -> () -> {
            permits.acquireUninterruptibly();
            try {
                task.run();
            } finally {
                permits.release();
            }
        };
    }

    private static ExecutorService virtual() {
        return Executors.newVirtualThreadPerTaskExecutor();
    }
}
