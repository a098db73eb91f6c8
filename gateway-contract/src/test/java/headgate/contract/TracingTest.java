package headgate.contract;

import static headgate.contract.harness.Http.get;
import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Collector;
import headgate.contract.harness.Contract;
import headgate.contract.harness.Exchange;
import headgate.contract.harness.Wire;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracingTest extends Contract {
    private static final String TRACE = "4bf0000000000000000000000000aa01";
    private static final String CALLER = "00f0000000000b02";

    @AutoClose
    private final Collector collector = new Collector();

    private String tracing(String sample) {
        return "tracing: {endpoint: '%s', sample: %s}".formatted(collector.url(), sample);
    }

    private static String traced(String target, String flags) {
        return get(target, "traceparent: 00-" + TRACE + "-" + CALLER + "-" + flags, "tracestate: shop=1");
    }

    @Test
    void aCallersTraceGoesOnThroughTheGatewayToTheServerAndTheLog(@TempDir Path folder) {
        Path log = folder.resolve("access.log");
        start(tracing("0%"), "access-log: " + log);

        var seen = forwarded(traced("/items/7?token=s3cret", "01")).head();

        List<Span> spans = collector.await(3);
        Span queue = spans.get(0);
        Span attempt = spans.get(1);
        Span whole = spans.get(2);
        assertThat(spans).map(Span::getName).containsExactly("headgate.queue", "GET", "GET /");
        assertThat(spans).map(span -> Collector.hex(span.getTraceId())).containsOnly(TRACE);
        assertThat(Collector.hex(whole.getParentSpanId())).isEqualTo(CALLER);
        assertThat(List.of(queue, attempt)).map(Span::getParentSpanId).containsOnly(whole.getSpanId());
        assertThat(seen.values("traceparent"))
                .containsExactly("00-" + TRACE + "-" + Collector.hex(attempt.getSpanId()) + "-01");
        assertThat(seen.values("tracestate")).containsExactly("shop=1");
        assertThat(whole.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_SERVER);
        assertThat(Collector.attributes(whole))
                .contains(
                        "http.request.method=GET",
                        "url.path=/items/7",
                        "http.response.status_code=200",
                        "headgate.pool=app");
        assertThat(Collector.attributes(attempt))
                .contains("url.full=" + server.url() + "/items/7", "server.address=127.0.0.1");
        assertThat(spans.toString()).doesNotContain("s3cret");
        eventually(() -> assertThat(log).content().contains("\"trace_id\":\"" + TRACE + "\""));
    }

    @Test
    void aCallerThatDoesNotSampleIsHonouredAndABrokenHeaderStartsANewTrace() {
        start(tracing("100%"));

        assertThat(forwarded(traced("/unsampled", "00")).head().values("traceparent"))
                .singleElement()
                .asString()
                .startsWith("00-" + TRACE)
                .endsWith("-00");
        assertThat(forwarded(traced("/broken", "zz")).head().values("tracestate"))
                .isEmpty();

        assertThat(collector.await(3))
                .noneMatch(span -> Collector.hex(span.getTraceId()).equals(TRACE));
    }

    @Test
    void aRefusalIsAnErrorWithItsWaitAndItsReason() {
        start(tracing("0%"), ONE_PERMIT, "pools.app.limit.queue: {size: 1, timeout: 50ms}");
        Wire first = send(get("/"));
        Exchange holder = server.take();

        fetch(traced("/", "01")).assertOwn(503, "queue-timeout");

        List<Span> spans = collector.await(2);
        assertThat(spans.get(0).getEndTimeUnixNano() - spans.get(0).getStartTimeUnixNano())
                .isGreaterThan(25_000_000);
        assertThat(spans.get(0).getStartTimeUnixNano())
                .isGreaterThanOrEqualTo(spans.get(1).getStartTimeUnixNano());
        assertThat(spans.get(1).getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
        assertThat(Collector.attributes(spans.get(1)))
                .contains("error.type=queue-timeout", "http.response.status_code=503");
        holder.ok("ok");
        first.response().assertOk("ok");
    }

    @Test
    void aReloadTurnsTracingOnAndOffAndLosesNoSpanOfACallInFlight() {
        start();
        reload(tracing("100%"));
        Wire client = send(get("/"));
        Exchange held = server.take();

        reload();
        held.ok("ok");
        client.response().assertOk("ok");

        assertThat(collector.await(3)).map(Span::getName).contains("GET /");
        assertThat(forwarded(traced("/", "01")).head().values("traceparent"))
                .containsExactly("00-" + TRACE + "-" + CALLER + "-01");
    }

    @Test
    void spansThatTheCollectorRefusesAreCounted() {
        collector.refuse();
        start(tracing("100%"));

        forwarded(get("/"));

        eventually(() -> assertThat(admin.ask("GET", "/metrics").body()).contains("headgate_spans_dropped_total 3.0"));
    }
}
