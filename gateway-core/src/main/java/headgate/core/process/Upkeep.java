package headgate.core.process;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import headgate.core.call.ConnectionLimit;
import headgate.core.call.MemoryBudget;
import headgate.core.gateway.Gateway;
import headgate.core.upstream.PoolUpkeep;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The gateway's background work: watching its files, and keeping its pools' health and addresses current. */
final class Upkeep implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());
    private static final Duration WATCH_EVERY = Duration.ofMillis(250);
    private static final Duration POOLS_EVERY = Duration.ofMillis(50);

    /** Two threads, since a reload may wait for a name lookup, and health checks must not. */
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().daemon().name("headgate-upkeep-", 0).factory());

    Upkeep(Gateway gateway) {
        PoolUpkeep pools = new PoolUpkeep();
        threads.execute(() -> fitToProcess(gateway));
        repeat(POOLS_EVERY, () -> pools.tick(gateway.pools(), gateway.traffic().now()));
        repeat(WATCH_EVERY, gateway::reloadIfChanged);
    }

    /** Not at the start itself, which would wait for JMX to load. */
    private static void fitToProcess(Gateway gateway) {
        ConnectionLimit connections = gateway.connections();
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            long max = system.getMaxFileDescriptorCount();
            connections.fitTo(max - system.getOpenFileDescriptorCount());
            logRoom(gateway, max + " open files allowed (ulimit -n)", connections.descriptorsAllow());
        }
        long heap = Runtime.getRuntime().maxMemory();
        long direct = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
        MemoryBudget memory = gateway.traffic().memory();
        memory.fitTo(heap, direct == 0 ? heap : direct);
        logRoom(
                gateway,
                "a memory budget of " + (memory.max() >> 20) + " MiB",
                connections.memoryAllows(!gateway.config().certificates().isEmpty()));
    }

    private static void logRoom(Gateway gateway, String given, int clients) {
        if (clients < gateway.config().clients().maxConnections()) {
            LOG.log(Level.INFO, () -> "With " + given + ", there is room for " + clients + " clients");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures, and ends with the executor.
    private void repeat(Duration every, Runnable work) {
        Runnable guarded = () -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "Background work failed, and will be tried again", e);
            }
        };
        threads.scheduleWithFixedDelay(guarded, 0, every.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
