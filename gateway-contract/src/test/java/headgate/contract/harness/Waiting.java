package headgate.contract.harness;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Every wait in the suite is for an event, and gives up only after a time that no loaded machine needs. */
public final class Waiting {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));

    private Waiting() {}

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .ignoreExceptionsMatching(e -> e instanceof UncheckedIOException || e instanceof Cut)
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    /** Waits until a count has stopped growing, or has passed the ceiling, and gives it. */
    public static long standstill(LongSupplier count, long ceiling) {
        AtomicLong last = new AtomicLong(-1);
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .until(() -> {
                    long now = count.getAsLong();
                    return (last.getAndSet(now) == now && now > 0) || now > ceiling;
                });
        return last.get();
    }

    /** Lets time pass where that is the input, as for a client that drips its body. Never to wait for an event. */
    public static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    /** Runs on a platform thread, so that all virtual threads in the test's JVM are the gateway's. */
    public static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Waiting::spawn);
    }

    public static void spawn(Runnable work) {
        Thread.ofPlatform().daemon().name("contract").start(work);
    }
}
