package headgate.loom;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.config.Config;
import headgate.core.gateway.Gateway;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives each request its thread: a new virtual one, or for comparison one of a bounded pool of platform threads. */
final class Calls implements AutoCloseable {
    private static final ThreadFactory VIRTUAL = Thread.ofVirtual()
            .name("headgate-call")
            .inheritInheritableThreadLocals(false)
            .factory();

    private final Gateway gateway;
    private final @Nullable ThreadPoolExecutor pool;

    Calls(Gateway gateway) {
        this.gateway = gateway;
        this.pool = switch (gateway.config().threads()) {
            case Config.Threads.Virtual _ -> null;
            case Config.Threads.Platform(int core, int max, int queue) ->
                new ThreadPoolExecutor(
                        core,
                        max,
                        1,
                        TimeUnit.MINUTES,
                        queue == 0 ? new SynchronousQueue<>() : new LinkedBlockingQueue<>(queue),
                        Thread.ofPlatform().name("headgate-call-", 1).daemon().factory());
        };
    }

    /** Starts a virtual thread, whatever calls run on. */
    static Thread spawn(Runnable task) {
        Thread thread = VIRTUAL.newThread(task);
        thread.start();
        return thread;
    }

    void start(Exchange exchange) {
        if (pool == null) {
            Runnable call =
                    () -> Call.run(() -> gateway.open(exchange.connection(), exchange), exchange, ProxyCall::start);
            exchange.loop().handoff.add(() -> spawn(call));
            return;
        }
        // Opened now, so that a drain waits for the calls in the pool's queue, and the log counts their time there.
        ProxyCall call = gateway.open(exchange.connection(), exchange);
        try {
            pool.execute(() -> Call.run(() -> call, exchange, ProxyCall::start));
        } catch (RejectedExecutionException e) {
            spawn(() -> Call.run(() -> call, exchange, refused -> refused.failed(Failure.THREADS_EXHAUSTED)));
        }
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.shutdown();
        }
    }
}
