package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Starts the pools' health checks and name lookups as they fall due. One thread calls it, and it never blocks. */
public final class PoolUpkeep {
    static final Duration LOOKUP_EVERY = Duration.ofSeconds(5);

    /** A check may take its whole interval, but a short interval must not make a busy server look dead. */
    private static final Duration LEAST_CHECK_TIMEOUT = Duration.ofSeconds(1);

    private static final class Schedule {
        final AtomicBoolean lookingUp = new AtomicBoolean();
        long lookedUpAt;
        long checkedAt;
        boolean everChecked;

        Schedule(long now) {
            lookedUpAt = now;
        }
    }

    private final Map<ServerPool, Schedule> schedules = new HashMap<>();

    public void tick(Collection<ServerPool> pools, long now) {
        schedules.keySet().retainAll(pools);
        for (ServerPool pool : pools) {
            Schedule schedule = schedules.computeIfAbsent(pool, _ -> new Schedule(now));
            if (now - schedule.lookedUpAt >= LOOKUP_EVERY.toNanos()) {
                schedule.lookedUpAt = now;
                // A lookup blocks in native code, where a virtual thread would hold on to its carrier.
                startUnlessBusy(
                        schedule.lookingUp, Thread.ofPlatform().daemon().name("headgate-dns"), pool::refreshAddresses);
            }
            PoolConfig.Health health = pool.config().health();
            if (health != null
                    && (!schedule.everChecked
                            || now - schedule.checkedAt >= health.every().toNanos())) {
                schedule.everChecked = true;
                schedule.checkedAt = now;
                check(pool, health);
            }
        }
    }

    private static void check(ServerPool pool, PoolConfig.Health health) {
        Duration timeout = health.every().compareTo(LEAST_CHECK_TIMEOUT) > 0 ? health.every() : LEAST_CHECK_TIMEOUT;
        for (Server server : pool.servers()) {
            startUnlessBusy(
                    server.checking,
                    Thread.ofVirtual().name("headgate-health"),
                    () -> pool.checked(server, HealthCheck.fault(server, health.path(), timeout)));
        }
    }

    private static void startUnlessBusy(AtomicBoolean busy, Thread.Builder thread, Runnable work) {
        if (busy.compareAndSet(false, true)) {
            thread.start(() -> {
                try {
                    work.run();
                } finally {
                    busy.set(false);
                }
            });
        }
    }
}
