package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.semaphore;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LimitedExecutorTest {
    private final AtomicLong now = new AtomicLong();
    private final Limiter limiter =
            Limiter.builder(semaphore(1).build()).clock(now::get).build();
    private final ExecutorService executor = limiter.newExecutor();
    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch finish = new CountDownLatch(1);
    private final Callable<String> blocking = () -> {
        started.countDown();
        finish.await();
        return "done";
    };
    private final Callable<String> failing = () -> {
        throw new IOException("broken");
    };

    @AfterEach
    void nothingIsLeft() {
        finish.countDown();
        executor.close();
        assertIdle(limiter);
    }

    @Test
    void invokeAllRunsTasksInOrderOnVirtualThreads() throws Exception {
        AtomicInteger ran = new AtomicInteger();
        List<Callable<Boolean>> tasks = IntStream.range(0, 50)
                .<Callable<Boolean>>mapToObj(i -> () ->
                        ran.getAndIncrement() == i && Thread.currentThread().isVirtual())
                .toList();
        assertThat(executor.invokeAll(tasks)).map(Future::resultNow).hasSize(50).containsOnly(true);
    }

    @Test
    void thePermitIsBackBeforeTheFutureCompletes() throws Exception {
        limiter.reconfigure(semaphore(1).queueSize(0).build());
        for (int i = 0; i < 200; i++) {
            assertThat(executor.submit(() -> "ok").get()).isEqualTo("ok");
        }
    }

    @Test
    void submitThrowsWhenThereIsNoPlace() {
        limiter.reconfigure(semaphore(1).queueSize(0).build());
        var _ = executor.submit(blocking);
        assertThatThrownBy(() -> executor.submit(blocking)).isInstanceOf(RefusedException.class);
    }

    @Test
    void aLaterRefusalFailsAFutureButExecuteStillRuns() throws Exception {
        var _ = executor.submit(blocking);
        Future<String> submitted = executor.submit(() -> "ran");
        CompletableFuture<String> executed = CompletableFuture.supplyAsync(() -> "ran", executor);

        now.addAndGet(Duration.ofDays(1).toNanos());
        finish.countDown();

        assertThatThrownBy(submitted::get).hasCauseInstanceOf(RefusedException.class);
        assertThat(executed.get()).isEqualTo("ran");
    }

    @Test
    void anExecutedTaskIsNotDisplaced() {
        limiter.reconfigure(semaphore(1).queueSize(1).build());
        var _ = executor.submit(blocking);
        executor.execute(() -> {});
        assertThat(limiter.acquire(Priority.CRITICAL, null)).isEqualTo(Refusal.QUEUE_FULL);
    }

    @Test
    void aCancelledWaiterLeavesAtOnceAndFreesNothing() {
        var _ = executor.submit(blocking);
        executor.submit(blocking).cancel(true);
        executor.submit(blocking).cancel(false);
        assertThat(limiter.status().queued()).isZero();
        assertThat(limiter.status().inFlight()).isEqualTo(1);
    }

    @Test
    void aCancelledTaskKeepsItsPermitUntilItStops() throws Exception {
        Semaphore stop = new Semaphore(0);
        Future<?> stubborn = executor.submit(() -> {
            started.countDown();
            stop.acquireUninterruptibly();
        });
        started.await();
        stubborn.cancel(true);
        assertThat(limiter.status().inFlight()).isEqualTo(1);
        stop.release();
    }

    @Test
    void invokeAnyReturnsTheFirstSuccessAndCancelsTheRest() throws Exception {
        assertThat(executor.invokeAny(List.of(failing, () -> "second", blocking, blocking)))
                .isEqualTo("second");
        executor.shutdown();
        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
    }

    @Test
    void invokeAnyReportsFailureTimeoutAndNoTasks() {
        assertThatThrownBy(() -> executor.invokeAny(List.of(failing, failing)))
                .isInstanceOf(ExecutionException.class)
                .hasRootCauseMessage("broken");
        assertThatThrownBy(() -> executor.invokeAny(List.of(blocking, blocking), 1, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        assertThat(limiter.status().queued()).isZero();
        assertThatThrownBy(() -> executor.invokeAny(List.of())).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aTimedInvokeAllCancelsWhatIsLeft() throws Exception {
        assertThat(executor.invokeAll(List.of(blocking, blocking), 20, MILLISECONDS))
                .allMatch(Future::isCancelled);
        assertThat(limiter.status().queued()).isZero();
    }

    @Test
    void aCompletionServiceWorks() throws Exception {
        var completions = new ExecutorCompletionService<String>(executor);
        var _ = completions.submit(() -> "one");
        var _ = completions.submit(() -> "two");
        assertThat(List.of(completions.take().get(), completions.take().get())).containsExactly("one", "two");
    }

    @Test
    void shutdownLetsWaitersRunAndTakesNoMore() throws Exception {
        var _ = executor.submit(blocking);
        Future<String> waiter = executor.submit(() -> "ran");
        executor.shutdown();

        assertThatThrownBy(() -> executor.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(executor.isTerminated()).isFalse();
        finish.countDown();
        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(waiter.resultNow()).isEqualTo("ran");
    }

    @Test
    void shutdownNowInterruptsTheRunningAndReturnsTheRest() throws Exception {
        Future<String> running = executor.submit(blocking);
        started.await();
        Future<String> submitted = executor.submit(() -> "ran");
        AtomicInteger ran = new AtomicInteger();
        Runnable executed = ran::incrementAndGet;
        executor.execute(executed);

        assertThat(executor.shutdownNow()).hasSize(2).contains(executed);

        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(running.exceptionNow()).isInstanceOf(InterruptedException.class);
        assertThat(submitted).isCancelled();
        assertThat(ran).hasValue(0);
    }
}
