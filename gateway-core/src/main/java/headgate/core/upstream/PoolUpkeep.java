package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import headgate.core.config.ServerUrl;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Starts the pools' health checks and name lookups as they fall due, and keeps {@code per-server} current.
 * One thread calls it, and it never blocks.
 */
public final class PoolUpkeep {
    static final Duration LOOKUP_EVERY = Duration.ofSeconds(5);

    /** A check may take its whole interval, but a short interval must not make a busy server look dead. */
    private static final Duration LEAST_CHECK_TIMEOUT = Duration.ofSeconds(1);

    /** A lookup blocks in native code, where a virtual thread would hold on to its carrier. */
    private static final int LOOKUP_THREADS = 16;

    private static final class Schedule {
        final ServerPool pool;
        final AtomicBoolean lookingUp = new AtomicBoolean();
        long lookedUpAt;
        long checkedAt;
        boolean everChecked;

        Schedule(ServerPool pool, long now) {
            this.pool = pool;
            lookedUpAt = now;
        }
    }

    /** Its queue holds each pool at most once. */
    private final ThreadPoolExecutor lookups = new ThreadPoolExecutor(
            LOOKUP_THREADS,
            LOOKUP_THREADS,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("headgate-dns").factory());

    private Collection<ServerPool> known = List.of();

    /** Only of the pools that have a health check, a name or a cap for each server. */
    private List<Schedule> schedules = List.of();

    public PoolUpkeep() {
        lookups.allowCoreThreadTimeOut(true);
    }

    /** Takes the same collection of pools each time, until a reload. */
    @SuppressWarnings("ReferenceEquality")
    public void tick(Collection<ServerPool> pools, long now) {
        if (pools != known) {
            follow(pools, now);
        }
        for (Schedule schedule : schedules) {
            ServerPool pool = schedule.pool;
            if (now - schedule.lookedUpAt >= LOOKUP_EVERY.toNanos()) {
                schedule.lookedUpAt = now;
                if (hasName(pool)) {
                    startUnlessBusy(schedule.lookingUp, lookups, pool::refreshAddresses);
                }
            }
            pool.cap().followServers();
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

    /** False if no pool needs upkeep, so that a tick only looks for a reload. */
    public boolean hasSchedules() {
        return !schedules.isEmpty();
    }

    private void follow(Collection<ServerPool> pools, long now) {
        Map<ServerPool, Schedule> before = new HashMap<>();
        schedules.forEach(schedule -> before.put(schedule.pool, schedule));
        known = pools;
        schedules = pools.stream()
                .filter(pool -> pool.config().health() != null
                        || hasName(pool)
                        || pool.config().limit().perServer().isPresent())
                .map(pool -> before.getOrDefault(pool, new Schedule(pool, now)))
                .toList();
    }

    private static boolean hasName(ServerPool pool) {
        return pool.config().servers().stream().anyMatch(url -> url.socket() == null && ServerUrl.isName(url.host()));
    }

    private static void check(ServerPool pool, PoolConfig.Health health) {
        Duration timeout = health.every().compareTo(LEAST_CHECK_TIMEOUT) > 0 ? health.every() : LEAST_CHECK_TIMEOUT;
        for (Server server : pool.servers()) {
            startUnlessBusy(
                    server.checking,
                    Thread.ofVirtual().name("headgate-health")::start,
                    () -> check(pool, server, health, timeout));
        }
    }

    private static void check(ServerPool pool, Server server, PoolConfig.Health health, Duration timeout) {
        try {
            pool.checked(server, HealthCheck.fault(server, health, timeout));
        } catch (SocketTimeoutException _) {
            pool.checkTimedOut(server, "no answer to its check in " + timeout.toMillis() + " ms");
        } catch (IOException e) {
            pool.checked(server, e.toString());
        }
    }

    private static void startUnlessBusy(AtomicBoolean busy, Executor executor, Runnable work) {
        if (busy.compareAndSet(false, true)) {
            executor.execute(() -> {
                try {
                    work.run();
                } finally {
                    busy.set(false);
                }
            });
        }
    }
}
