package headgate.core.metrics;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The metrics of one moment. Nothing is registered, so no series outlives its pool, route or server, and the figures
 * of one limiter agree with each other.
 */
final class Scrape {
    private static final String PREFIX = "headgate_";

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private final Map<String, HistogramSnapshot.Builder> histograms = new HashMap<>();

    void gauge(String name, String help, Labels labels, double value) {
        gauges.computeIfAbsent(
                        name, _ -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(new GaugeDataPointSnapshot(value, labels, null));
    }

    void flag(String name, String help, Labels labels, boolean value) {
        gauge(name, help, labels, value ? 1 : 0);
    }

    void counter(String name, String help, Labels labels, double value) {
        counters.computeIfAbsent(
                        name, _ -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(new CounterDataPointSnapshot(value, labels, null, 0));
    }

    void histogram(String name, String help, Labels labels, Durations durations) {
        histograms
                .computeIfAbsent(
                        name,
                        _ -> HistogramSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(HistogramDataPointSnapshot.builder()
                        .labels(labels)
                        .classicHistogramBuckets(
                                ClassicHistogramBuckets.of(Durations.boundsInSeconds(), durations.counts()))
                        .sum(durations.total().micros() / 1e6)
                        .build());
    }

    /** In Prometheus's text format 0.0.4. */
    void writeTo(OutputStream out) throws IOException {
        Stream<MetricSnapshot> families = Stream.of(gauges, counters, histograms)
                .flatMap(builders -> builders.values().stream())
                .map(MetricSnapshot.Builder::build);
        PrometheusTextFormatWriter.create().write(out, new MetricSnapshots(families.toList()));
    }
}
