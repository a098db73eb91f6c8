package headgate.core.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Collection;
import java.util.function.Function;

/**
 * The metrics of one moment. Each scrape fills a registry of its own, so no series outlives its pool, route or
 * server, and the figures of one limiter agree with each other.
 */
final class Scrape {
    private static final String PREFIX = "headgate_";

    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();

    void gauge(String name, String help, Tags tags, double value) {
        Gauge.builder(PREFIX + name, () -> value).description(help).tags(tags).register(registry);
    }

    void flag(String name, String help, Tags tags, boolean value) {
        gauge(name, help, tags, value ? 1 : 0);
    }

    void counter(String name, String help, Tags tags, double value) {
        Counter.builder(PREFIX + name)
                .description(help)
                .tags(tags)
                .register(registry)
                .increment(value);
    }

    /** Micrometer cannot take counts that are already in buckets, so these go to the registry beneath it. */
    void histogram(String name, String help, Collection<RouteMeters> routes, Function<RouteMeters, Durations> which) {
        HistogramSnapshot.Builder histogram =
                HistogramSnapshot.builder().name(PREFIX + name).help(help);
        for (RouteMeters meters : routes) {
            Durations durations = which.apply(meters);
            histogram.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(Labels.of("pool", meters.pool, "route", meters.route))
                    .classicHistogramBuckets(
                            ClassicHistogramBuckets.of(Durations.boundsInSeconds(), durations.counts()))
                    .sum(durations.total().micros() / 1e6)
                    .build());
        }
        Collector collector = histogram::build;
        registry.getPrometheusRegistry().register(collector);
    }

    String finish() {
        String text = registry.scrape();
        registry.close();
        return text;
    }
}
