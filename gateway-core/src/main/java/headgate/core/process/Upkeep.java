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
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The gateway's background work: watching its files, and keeping its pools' health and addresses current. */
final class Upkeep implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());
    private static final Duration WATCH_EVERY = Duration.ofMillis(250);
    private static final Duration POOLS_EVERY = Duration.ofMillis(50);

    /** Two threads, since a reload may wait for a name lookup, and health checks must not. */
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            2, Thread.ofPlatform().daemon().name("headgate-upkeep-", 0).factory());

    Upkeep(Gateway gateway) {
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        PoolUpkeep pools = new PoolUpkeep();
        threads.execute(() -> fitToProcess(gateway));
        repeat(
                () -> pools.tick(gateway.pools(), gateway.traffic().now()),
                () -> pools.hasSchedules() ? POOLS_EVERY : WATCH_EVERY);
        repeat(gateway::reloadIfChanged, () -> WATCH_EVERY);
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

    private void repeat(Runnable work, Supplier<Duration> pause) {
        repeatAfter(Duration.ZERO, work, pause);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures, and ends with the executor.
    private void repeatAfter(Duration delay, Runnable work, Supplier<Duration> pause) {
        Runnable round = () -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "Background work failed, and will be tried again", e);
            }
            repeatAfter(pause.get(), work, pause);
        };
        threads.schedule(round, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
