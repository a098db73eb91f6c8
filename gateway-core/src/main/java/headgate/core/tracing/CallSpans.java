package headgate.core.tracing;

import headgate.core.config.RouteConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.GrpcStatus;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import headgate.core.observe.CallTracer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.common.Clock;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The spans of one call, by OpenTelemetry's HTTP conventions: a server span, and under it the wait for a permit and a
 * client span for each attempt.
 */
final class CallSpans implements CallTracer.Trace {
    private static final Set<String> KNOWN_METHODS =
            Set.of("GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "QUERY");
    private static final Pattern AUTHORITY = Pattern.compile("(?:https?://)?(?:\\[([^]]++)]|([^:]++))(?::(\\d{1,5}))?");

    private final Tracer tracer;
    private final String method;
    private final Span server;
    /** Every time comes from one reading of the wall clock, so that no child begins before its parent. */
    private final long epochOffset = Clock.getDefault().now() - System.nanoTime();

    /** The last attempt's. Once it has ended, it ignores what it is told. */
    private Span client = Span.getInvalid();

    /** How much of the call's waiting has a span, or -1 before the first. */
    private long shownQueuedNanos = -1;

    CallSpans(Tracer tracer, ClientRequest request, Forwarding forwarding) {
        this.tracer = tracer;
        method = request.head().method();
        server = tracer.spanBuilder(methodName())
                .setParent(TraceFields.callerOf(request.head()))
                .setSpanKind(SpanKind.SERVER)
                .setStartTimestamp(now(), TimeUnit.NANOSECONDS)
                .startSpan();
        if (server.isRecording()) {
            describeMethod(server);
            describeAddress(server, request.host());
            server.setAttribute("url.scheme", forwarding.proto())
                    .setAttribute("url.path", pathOf(request.originForm()))
                    .setAttribute("client.address", forwarding.client())
                    .setAttribute("headgate.request_id", forwarding.requestId());
            String agent = request.field("User-Agent");
            if (agent != null) {
                server.setAttribute("user_agent.original", agent);
            }
        }
    }

    @Override
    public String id() {
        return server.getSpanContext().getTraceId();
    }

    @Override
    public void routed(RouteConfig route, @Nullable String pool) {
        if (server.isRecording()) {
            server.updateName(methodName() + " " + route.path())
                    .setAttribute("http.route", route.path())
                    .setAttribute("headgate.route", route.name());
            if (pool != null) {
                server.setAttribute("headgate.pool", pool);
            }
        }
    }

    @Override
    public void forwarding(CallRecord call, String target) {
        showWait(call);
        client = child(methodName(), now()).setSpanKind(SpanKind.CLIENT).startSpan();
        if (client.isRecording()) {
            describeMethod(client);
            describeAddress(client, call.server());
            client.setAttribute("url.full", call.server() + pathOf(target));
            if (call.attempts() > 1) {
                client.setAttribute("http.request.resend_count", call.attempts() - 1L);
            }
        }
    }

    @Override
    public Fields propagate(Fields fields) {
        return sink -> TraceFields.write(fields, client, sink);
    }

    @Override
    public void responded(int status) {
        client.setAttribute("http.response.status_code", status);
        if (status >= 400) {
            fail(client, Integer.toString(status));
        }
    }

    @Override
    public void attemptFailed(@Nullable Reason reason) {
        if (client.isRecording()) {
            if (reason != null) {
                fail(client, reason.word());
            }
            client.end(now(), TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void ended(CallRecord call) {
        if (!server.isRecording()) {
            return;
        }
        if (call.priority() != null) {
            showWait(call);
        }
        attemptFailed(null);
        server.setAttribute(
                "network.protocol.version",
                switch (call.protocol()) {
                    case HTTP_1_0 -> "1.0";
                    case HTTP_1_1 -> "1.1";
                    case HTTP_2 -> "2";
                });
        if (call.status() != 0) {
            server.setAttribute("http.response.status_code", call.status());
        }
        Reason reason = call.reason();
        if (reason != null) {
            server.setAttribute("headgate.reason", reason.word());
        } else if (!call.complete()) {
            server.setAttribute("headgate.abandoned", true);
        }
        GrpcStatus grpc = call.grpcStatus();
        if (grpc != null) {
            server.setAttribute("rpc.grpc.status_code", grpc.code());
            if (call.complete() && grpc.likeHttp() >= 500) {
                fail(server, grpc.name());
            }
        }
        // A 4xx is the client's fault, and so no error of a server span. A response that was cut off is one.
        if (call.status() >= 500 || (reason != null && reason.status() >= 500)) {
            fail(server, reason == null ? Integer.toString(call.status()) : reason.word());
        }
        server.end(now(), TimeUnit.NANOSECONDS);
    }

    /** Call it as a wait ends. The first is shown even if it took no time, so that a trace says so. */
    private void showWait(CallRecord call) {
        if (server.isRecording() && call.queuedNanos() > shownQueuedNanos) {
            long end = now();
            long waited = call.queuedNanos() - Math.max(0, shownQueuedNanos);
            child("headgate.queue", end - waited).startSpan().end(end, TimeUnit.NANOSECONDS);
            shownQueuedNanos = call.queuedNanos();
        }
    }

    private SpanBuilder child(String name, long start) {
        return tracer.spanBuilder(name)
                .setParent(Context.root().with(server))
                .setStartTimestamp(start, TimeUnit.NANOSECONDS);
    }

    private long now() {
        return System.nanoTime() + epochOffset;
    }

    /** A method that a client made up must not become a span's name. */
    private String methodName() {
        return KNOWN_METHODS.contains(method) ? method : "HTTP";
    }

    private void describeMethod(Span span) {
        if (KNOWN_METHODS.contains(method)) {
            span.setAttribute("http.request.method", method);
        } else {
            span.setAttribute("http.request.method", "_OTHER").setAttribute("http.request.method_original", method);
        }
    }

    /** Takes a Host or a server's URL. A Unix socket's is the address as it stands. */
    private static void describeAddress(Span span, @Nullable String address) {
        if (address == null) {
            return;
        }
        Matcher parts = AUTHORITY.matcher(address);
        if (!parts.matches()) {
            span.setAttribute("server.address", address);
            return;
        }
        span.setAttribute("server.address", parts.group(1) == null ? parts.group(2) : parts.group(1));
        if (parts.group(3) != null) {
            span.setAttribute("server.port", Long.parseLong(parts.group(3)));
        }
    }

    private static void fail(Span span, String type) {
        span.setStatus(StatusCode.ERROR).setAttribute("error.type", type);
    }

    /** The query is left out whole, since a name without a value may be a secret too. */
    private static String pathOf(String target) {
        int query = target.indexOf('?');
        return query < 0 ? target : target.substring(0, query);
    }
}
