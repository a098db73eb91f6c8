package headgate.core.tracing;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Holds ended spans for the collector, up to a bound. The SDK's batcher would drop the rest without a count. */
final class SpanQueue implements SpanProcessor {
    static final int CAPACITY = 4096;

    private static final Duration DELAY = Duration.ofSeconds(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int FLUSH_SECONDS = 2;

    private record Collector(URI endpoint, SpanExporter exporter) {}

    /** A span keeps its place until the collector has answered for it. */
    private final Semaphore places = new Semaphore(CAPACITY);

    private final LongAdder dropped = new LongAdder();
    private final SpanProcessor batches = BatchSpanProcessor.builder(new Sender())
            .setMaxQueueSize(CAPACITY)
            .setScheduleDelay(DELAY)
            .build();

    private volatile @Nullable Collector collector;

    void sendTo(URI endpoint) {
        Collector before = collector;
        if (before != null && before.endpoint.equals(endpoint)) {
            return;
        }
        collector = new Collector(
                endpoint,
                OtlpHttpSpanExporter.builder()
                        .setEndpoint(endpoint.toString())
                        .setTimeout(TIMEOUT)
                        .build());
        if (before != null) {
            // Closing waits for a batch that is under way, and a reload must not.
            Thread.ofVirtual().start(before.exporter::close);
        }
    }

    long dropped() {
        return dropped.sum();
    }

    @Override
    public void onEnd(ReadableSpan span) {
        if (places.tryAcquire()) {
            batches.onEnd(span);
        } else {
            dropped.increment();
        }
    }

    @Override
    public boolean isEndRequired() {
        return true;
    }

    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
        return false;
    }

    /** Sends what is left, but lets no slow collector hold up the gateway's exit. */
    @Override
    public void close() {
        batches.forceFlush().join(FLUSH_SECONDS, TimeUnit.SECONDS);
        Thread.ofVirtual().start(batches::close);
    }

    private final class Sender implements SpanExporter {
        @Override
        public CompletableResultCode export(Collection<SpanData> spans) {
            int count = spans.size();
            CompletableResultCode result = requireNonNull(collector).exporter.export(spans);
            return result.whenComplete(() -> {
                if (!result.isSuccess()) {
                    dropped.add(count);
                }
                places.release(count);
            });
        }

        @Override
        public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            Collector last = collector;
            return last == null ? CompletableResultCode.ofSuccess() : last.exporter.shutdown();
        }
    }
}
