package headgate.core.tracing;

import headgate.core.config.Config;
import headgate.core.observe.CallTracer;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanLimits;
import io.opentelemetry.sdk.trace.samplers.Sampler;

/** Makes a tracer for each configuration. They share one queue, so a reload loses no span of a call in flight. */
public final class Tracing implements AutoCloseable {
    /** With the queue's length, this bounds the memory that clients can make the spans hold. */
    private static final int MAX_ATTRIBUTE = 512;

    private final SpanQueue queue = new SpanQueue();

    /** Changes nothing: spans go to the endpoint of the last {@link #apply}. */
    public CallTracer tracer(Config.Tracing config) {
        Tracer tracer = SdkTracerProvider.builder()
                .setResource(Resource.getDefault().toBuilder()
                        .put("service.name", config.serviceName())
                        .build())
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(config.sample())))
                .setSpanLimits(SpanLimits.builder()
                        .setMaxAttributeValueLength(MAX_ATTRIBUTE)
                        .build())
                .addSpanProcessor(queue)
                .build()
                .get("headgate");
        return (request, forwarding) -> new CallSpans(tracer, request, forwarding);
    }

    public void apply(Config.Tracing config) {
        queue.sendTo(config.endpoint());
    }

    /** Spans that found the queue full, or that the collector did not take. */
    public long dropped() {
        return queue.dropped();
    }

    @Override
    public void close() {
        queue.close();
    }
}
