package headgate.core.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AdminThreadsTest {
    private final Semaphore end = new Semaphore(0);
    private final AtomicInteger begun = new AtomicInteger();
    private final AtomicInteger cut = new AtomicInteger();

    @Test
    void theGatewaysOwnWorkIsNeverInterrupted() {
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        try (AdminThreads threads = new AdminThreads()) {
            threads.execute(() -> {
                try {
                    interrupted.complete(threads.work(() -> {
                        begun.incrementAndGet();
                        end.acquireUninterruptibly();
                        return Thread.interrupted();
                    }));
                } catch (InterruptedIOException e) {
                    interrupted.completeExceptionally(e);
                }
            });
            await().until(() -> begun.get() == 1);
            for (int i = 0; i < AdminThreads.THREADS; i++) {
                threads.execute(this::stall);
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> cut.get() > 0);
            end.release(2 * AdminThreads.THREADS);
            assertThat(interrupted.join()).isFalse();
        }
    }

    @Test
    void pastTheBoundTheOldestWaitingRequestIsHungUpOn() {
        CompletableFuture<Boolean> oldest = new CompletableFuture<>();
        try (AdminThreads threads = new AdminThreads()) {
            for (int i = 0; i < AdminThreads.THREADS; i++) {
                threads.execute(() -> {
                    begun.incrementAndGet();
                    end.acquireUninterruptibly();
                });
            }
            await().atMost(Duration.ofMinutes(1)).until(() -> begun.get() == AdminThreads.THREADS);
            threads.execute(() -> oldest.complete(Thread.interrupted()));
            for (int i = 0; i < AdminThreads.MAX_WAITING; i++) {
                threads.execute(begun::incrementAndGet);
            }
            assertThat(oldest).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(true);
            end.release(AdminThreads.THREADS);
            await().until(() -> begun.get() == AdminThreads.THREADS + AdminThreads.MAX_WAITING);
        }
    }

    private void stall() {
        try {
            end.acquire();
        } catch (InterruptedException e) {
            cut.incrementAndGet();
        }
    }
}
