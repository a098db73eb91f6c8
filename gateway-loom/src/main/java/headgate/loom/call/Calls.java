package headgate.loom.call;

import headgate.core.call.Arrival;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.config.Config;
import headgate.core.gateway.Gateway;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.Loop;
import headgate.loom.server.Servers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives each request its thread: a new virtual one, or for comparison one of a bounded pool of platform threads. */
public final class Calls implements AutoCloseable {
    private final Gateway gateway;
    private final Map<Loop, Servers> servers = new ConcurrentHashMap<>();
    private final @Nullable ThreadPoolExecutor pool;

    public Calls(Gateway gateway) {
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

    public void start(ClientExchange exchange) {
        start(exchange, gateway.traffic().arrival());
    }

    /** A request that comes from Undertow's handlers stays on the virtual thread that ran them. */
    public void start(ClientExchange exchange, Arrival arrival) {
        if (pool == null) {
            Runnable call = () -> driver(exchange, arrival).run(ProxyCall::start);
            if (Thread.currentThread().isVirtual()) {
                call.run();
            } else {
                exchange.client.link().loop.wake(() -> Loop.spawn(call));
            }
            return;
        }
        // Opened now, so that a drain waits for the calls in the pool's queue.
        CallDriver driver = driver(exchange, arrival);
        try {
            pool.execute(() -> driver.run(ProxyCall::start));
        } catch (RejectedExecutionException e) {
            Loop.spawn(() -> driver.run(refused -> refused.failed(Failure.THREADS_EXHAUSTED)));
        }
    }

    private CallDriver driver(ClientExchange exchange, Arrival arrival) {
        try {
            return new CallDriver(
                    gateway.open(exchange.client.connection(), exchange.head(), arrival),
                    exchange,
                    servers.computeIfAbsent(exchange.client.link().loop, Servers::new));
        } catch (RuntimeException bug) {
            exchange.abort();
            throw bug;
        }
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.shutdown();
        }
    }
}
