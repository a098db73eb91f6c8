package headgate.perf.suite;

import headgate.perf.results.Threads.Experiment;
import headgate.perf.results.Threads.Variant;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** Work that never waits, on platform and on virtual threads. */
final class ComputeExperiment {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int TASKS = 20 * CORES;
    private static final int STEPS = 15_000_000;

    /** Keeps the compiler from dropping the work. */
    private static final LongAdder SINK = new LongAdder();

    private ComputeExperiment() {}

    static Experiment run() {
        Batch.submit(10, ComputeExperiment::compute, Runnable::run).join();
        double eachMillis =
                Batch.submit(10, ComputeExperiment::compute, Runnable::run).join() / 10;
        Duration each = Duration.ofNanos((long) (eachMillis * 1e6));
        return new Experiment(
                "%d CPU-bound tasks of %d ms".formatted(TASKS, each.toMillis()),
                "Only as many run at once as there are cores, whatever the kind of thread.",
                List.of(
                        time(CORES + " platform threads", Executors.newFixedThreadPool(CORES), each),
                        time("virtual threads", Executors.newVirtualThreadPerTaskExecutor(), each)));
    }

    private static Variant time(String name, ExecutorService executor, Duration each) {
        try (executor) {
            double millis =
                    Batch.submit(TASKS, ComputeExperiment::compute, executor).join();
            return Batch.variant(name, TASKS, CORES, each, millis);
        }
    }

    private static void compute() {
        SplittableRandom random = new SplittableRandom();
        long sum = 0;
        for (int i = 0; i < STEPS; i++) {
            sum += random.nextLong();
        }
        SINK.add(sum);
    }
}
