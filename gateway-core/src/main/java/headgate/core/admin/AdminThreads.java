package headgate.core.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The admin port's bounded platform threads, which stalled clients cannot keep.
 *
 * <p>The JDK's server reads and writes with no timeout, on the thread that it is given. Interrupting that thread closes
 * the socket. So a thread that has waited on its client is interrupted: soon if other requests need it, otherwise after
 * {@link #PATIENCE}. The newest request goes first, so that a probe never queues behind many stalled ones.
 */
final class AdminThreads implements Executor, AutoCloseable {
    static final int THREADS = 32;

    static final int MAX_WAITING = 512;

    /** Leaves threads and CPU for the probes, however many scrapes and reloads arrive. */
    private static final int MAX_WORKING = 4;

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration PATIENCE_IN_A_CROWD = Duration.ofMillis(250);
    private static final long CHECK_MILLIS = 100;

    private final Deque<Runnable> waiting = new ConcurrentLinkedDeque<>();
    private final AtomicInteger waitingCount = new AtomicInteger();
    private final Semaphore working = new Semaphore(MAX_WORKING, true);

    /** The threads that may be interrupted, each with the time since when. Guarded by this. */
    private final Map<Thread, Long> interruptible = new HashMap<>();

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            5,
            SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("headgate-admin-", 0).daemon().factory());
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("headgate-admin-watchdog").daemon().factory());

    @SuppressWarnings("FutureReturnValueIgnored") // The check throws nothing, and ends with the executor.
    AdminThreads() {
        pool.allowCoreThreadTimeOut(true);
        watchdog.scheduleWithFixedDelay(this::cutStalled, CHECK_MILLIS, CHECK_MILLIS, MILLISECONDS);
    }

    @Override
    public void execute(Runnable exchange) {
        waiting.addFirst(exchange);
        if (waitingCount.get() < MAX_WAITING) {
            waitingCount.incrementAndGet();
            pool.execute(this::serveNewest);
        } else {
            Runnable oldest = waiting.removeLast();
            watchdog.execute(() -> hangUp(oldest));
        }
    }

    private void serveNewest() {
        waitingCount.decrementAndGet();
        Runnable exchange = waiting.removeFirst();
        allowInterrupt();
        try {
            exchange.run();
        } finally {
            forbidInterrupt();
        }
    }

    /** The only way to reach an exchange's socket: its first read on an interrupted thread closes it. */
    private static void hangUp(Runnable exchange) {
        Thread.currentThread().interrupt();
        exchange.run();
    }

    /** Runs the gateway's own part of an exchange, which no interrupt may reach. */
    <T> T work(Supplier<T> work) throws InterruptedIOException {
        try {
            working.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the admin port is crowded");
        }
        try {
            forbidInterrupt();
            return work.get();
        } finally {
            working.release();
            allowInterrupt();
        }
    }

    private synchronized void allowInterrupt() {
        interruptible.put(Thread.currentThread(), System.nanoTime());
    }

    private synchronized void forbidInterrupt() {
        interruptible.remove(Thread.currentThread());
        Thread.interrupted();
    }

    private synchronized void cutStalled() {
        boolean crowded = waitingCount.get() > 0 && pool.getActiveCount() == THREADS;
        long limit = (crowded ? PATIENCE_IN_A_CROWD : PATIENCE).toNanos();
        long now = System.nanoTime();
        interruptible.forEach((thread, since) -> {
            if (now - since > limit) {
                thread.interrupt();
            }
        });
    }

    @Override
    public void close() {
        watchdog.shutdownNow();
        pool.shutdown();
    }
}
