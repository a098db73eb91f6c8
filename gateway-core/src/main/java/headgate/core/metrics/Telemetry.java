package headgate.core.metrics;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.SECONDS;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.observe.CallObserver;
import headgate.core.observe.CallTracer;
import headgate.core.observe.GatewayStatus;
import headgate.core.observe.Observers;
import headgate.core.tls.Expiries;
import headgate.core.tracing.Tracing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * All that the gateway records of its calls. Requests add to plain counters; the Prometheus client and JMX are loaded
 * by the first scrape, so neither costs a request or the start anything.
 */
public final class Telemetry implements Observers, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Telemetry.class.getName());

    private final AccessLog accessLog = new AccessLog();
    private final History history = new History();
    private final SamplePace pace = new SamplePace();
    private final RefusalSummary summary = new RefusalSummary();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("headgate-telemetry").daemon().factory());

    private volatile Meters meters = new Meters(accessLog);
    private volatile Map<Path, Instant> expiries = Map.of();

    /** Made by the first configuration that traces. */
    private volatile @Nullable Tracing tracing;

    private long sampledNanos = System.nanoTime();

    @Override
    public Prepared prepare(Config config) throws ConfigException {
        Map<Path, Instant> nextExpiries = Expiries.of(config);
        // Opened afresh on every reload, which is how a rotated file is let go.
        return new Change(meters.successor(config), AccessLog.open(config.accessLog()), config.tracing(), nextExpiries);
    }

    private Tracing tracing() {
        if (tracing == null) {
            tracing = new Tracing();
        }
        return tracing;
    }

    /** Starts sampling each second, for the history and the log's summary of refusals. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures, and ends with the executor.
    public void watch(Supplier<GatewayStatus> status, LongSupplier callsStarted) {
        sampler.scheduleWithFixedDelay(() -> sample(status, callsStarted.getAsLong()), 1, 1, SECONDS);
    }

    private void sample(Supplier<GatewayStatus> source, long callsStarted) {
        if (!pace.isDue(callsStarted)) {
            sampledNanos = System.nanoTime();
            return;
        }
        try {
            GatewayStatus status = source.get();
            pace.sampled(status.pools().size(), status.calls());
            Map<String, Activity> byPool = new HashMap<>();
            for (RouteMeters route : meters.all()) {
                Activity recent = route.takeActivity();
                if (!recent.equals(Activity.NONE)) {
                    byPool.merge(route.pool(), recent, Activity::plus);
                }
            }
            long now = System.nanoTime();
            double seconds = (now - sampledNanos) / 1e9;
            sampledNanos = now;
            history.add(System.currentTimeMillis(), seconds, status, byPool);
            summary.add(seconds, status, byPool).forEach(line -> LOG.log(WARNING, line));
        } catch (RuntimeException e) {
            LOG.log(ERROR, "sampling failed", e);
        }
    }

    /** How each pool's calls ended. Calls that matched no route are under the empty name. */
    public Map<String, Counts> countsByPool() {
        return meters.countsByPool();
    }

    /** How each route's calls ended. */
    public Map<String, Counts> countsByRoute() {
        return meters.countsByRoute();
    }

    /** At most {@code count} of a pool's newest samples, oldest first. */
    public List<Sample> history(String pool, int count) {
        return history.last(pool, count);
    }

    /**
     * Every metric, in Prometheus's text format 0.0.4, and compressed with gzip: with thousands of routes the text is
     * tens of megabytes. One scrape is made at a time, for the same reason.
     */
    public synchronized byte[] scrape(Supplier<GatewayStatus> status) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream text = new GZIPOutputStream(compressed)) {
            var losses = new GatewayMetrics.Losses(accessLog.dropped(), tracing == null ? 0 : tracing.dropped());
            GatewayMetrics.scrape(status.get(), meters.all(), losses, expiries).writeTo(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    @Override
    public void close() {
        sampler.shutdownNow();
        accessLog.close();
        if (tracing != null) {
            tracing.close();
        }
    }

    private final class Change implements Prepared {
        private final Meters.Successor next;
        private final @Nullable OutputStream log;
        private final Config.@Nullable Tracing traced;
        private final Map<Path, Instant> nextExpiries;

        Change(
                Meters.Successor next,
                @Nullable OutputStream log,
                Config.@Nullable Tracing traced,
                Map<Path, Instant> nextExpiries) {
            this.next = next;
            this.log = log;
            this.traced = traced;
            this.nextExpiries = nextExpiries;
        }

        @Override
        public CallTracer tracer() {
            return traced == null ? CallTracer.OFF : tracing().tracer(traced);
        }

        @Override
        public CallObserver route(String route, String pool) {
            return next.route(route, pool);
        }

        @Override
        public CallObserver unrouted() {
            return next.route("", "");
        }

        @Override
        public void apply() {
            meters = next.takeOver();
            history.rename(next.renames);
            expiries = nextExpiries;
            accessLog.redirect(log);
            if (traced != null) {
                tracing().apply(traced);
            }
        }

        @Override
        public void discard() {
            AccessLog.release(log);
        }
    }
}
