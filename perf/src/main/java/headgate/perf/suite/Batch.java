package headgate.perf.suite;

import headgate.perf.load.LimitedService;
import headgate.perf.results.Threads.Variant;
import headgate.perf.rig.Probe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Submits equal tasks all at once, and times them. */
final class Batch {
    private Batch() {}

    /** Completes with the milliseconds until the last task has ended. */
    static CompletableFuture<Double> submit(int tasks, Runnable task, Executor executor) {
        long start = System.nanoTime();
        return CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(task, executor))
                        .limit(tasks)
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> millisSince(start));
    }

    static double millisSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    /** Little's law: with {@code atOnce} in flight, tasks end at a rate of {@code atOnce / each}. */
    static Variant variant(String name, int tasks, int atOnce, Duration each, double measuredMillis) {
        return new Variant(
                name,
                "%d / %d × %d ms".formatted(tasks, atOnce, each.toMillis()),
                (double) tasks / atOnce * each.toNanos() / 1e6,
                measuredMillis);
    }

    static Runnable blockingCall(LimitedService service) {
        return () -> {
            try {
                Probe.get(service.uri());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    static <T> CompletableFuture<T> aside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon()::start);
    }
}
