package headgate.core.tracing;

import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes W3C Trace Context: {@code traceparent} and {@code tracestate}. */
final class TraceFields implements TextMapGetter<Fields> {
    private static final TextMapPropagator W3C = W3CTraceContextPropagator.getInstance();
    private static final TraceFields GETTER = new TraceFields();

    private TraceFields() {}

    static Context callerOf(Fields request) {
        return W3C.extract(Context.root(), request, GETTER);
    }

    static void write(Fields request, Span parent, FieldSink sink) {
        request.forEach((name, value) -> {
            if (!name.equalsIgnoreCase("traceparent") && !name.equalsIgnoreCase("tracestate")) {
                sink.add(name, value);
            }
        });
        W3C.inject(Context.root().with(parent), null, (_, name, value) -> sink.add(name, value));
    }

    /** Joins the lines of a name, since {@code tracestate} may be split. */
    @Override
    public @Nullable String get(@Nullable Fields request, String wanted) {
        List<String> lines = new ArrayList<>(1);
        if (request != null) {
            request.forEach((name, value) -> {
                if (name.equalsIgnoreCase(wanted)) {
                    lines.add(value);
                }
            });
        }
        return lines.isEmpty() ? null : String.join(",", lines);
    }
}
