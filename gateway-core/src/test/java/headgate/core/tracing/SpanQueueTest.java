package headgate.core.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import org.junit.jupiter.api.Test;

class SpanQueueTest {
    @Test
    void aSilentCollectorDelaysNoCallAndWhatOverflowsIsCounted() throws Exception {
        try (SpanQueue queue = new SpanQueue();
                ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            queue.sendTo(URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/v1/traces"));
            Tracer tracer =
                    SdkTracerProvider.builder().addSpanProcessor(queue).build().get("test");

            for (int i = 0; i < SpanQueue.CAPACITY + 100; i++) {
                tracer.spanBuilder("call").startSpan().end();
            }

            // More only if a batch has timed out meanwhile.
            assertThat(queue.dropped()).isBetween(100L, SpanQueue.CAPACITY / 2L);
        }
    }
}
