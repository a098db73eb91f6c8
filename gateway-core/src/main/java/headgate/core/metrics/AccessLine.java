package headgate.core.metrics;

import headgate.core.http.GrpcStatus;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.observe.CallRecord;
import headgate.limits.Priority;
import java.io.OutputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** A copy of what the access log says of one call. */
record AccessLine(
        long epochMillis,
        String requestId,
        @Nullable String traceId,
        String client,
        String method,
        @Nullable String host,
        String target,
        Protocol protocol,
        int status,
        @Nullable Reason reason,
        boolean complete,
        String route,
        String pool,
        @Nullable String server,
        int attempts,
        long requestBytes,
        long responseBytes,
        long queuedNanos,
        long serverNanos,
        long totalNanos,
        @Nullable String key,
        @Nullable Priority priority,
        CallRecord.@Nullable Refuser refusedBy,
        boolean wouldRefuse,
        @Nullable GrpcStatus grpcStatus)
        implements AccessLog.Item {

    /** With the queue's length, these bound the memory that clients can make the log hold. */
    static final int MAX_TARGET = 2048;

    private static final int MAX_FIELD = 256;

    static AccessLine of(String route, String pool, CallRecord call) {
        String host = call.host();
        return new AccessLine(
                System.currentTimeMillis(),
                cut(call.requestId(), MAX_FIELD),
                call.traceId(),
                cut(call.clientAddress(), MAX_FIELD),
                cut(call.method(), MAX_FIELD),
                host == null ? null : cut(host, MAX_FIELD),
                cut(call.target(), MAX_TARGET),
                call.protocol(),
                call.status(),
                call.reason(),
                call.complete(),
                route,
                pool,
                call.server(),
                call.attempts(),
                call.requestBytes(),
                call.responseBytes(),
                call.queuedNanos(),
                call.serverNanos(),
                call.totalNanos(),
                call.key(),
                call.priority(),
                call.refusedBy(),
                call.wouldRefuse(),
                call.grpcStatus());
    }

    private static String cut(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length) + "...";
    }

    /** Appends one line of ASCII. */
    void writeTo(OutputStream out) {
        try (JsonGenerator json = Format.JSON.createGenerator(ObjectWriteContext.empty(), out)) {
            json.writeStartObject()
                    .writeStringProperty("time", Format.TIME.format(Instant.ofEpochMilli(epochMillis)))
                    .writeStringProperty("request_id", requestId)
                    .writeStringProperty("client", client)
                    .writeStringProperty("method", method)
                    .writeStringProperty("host", host)
                    .writeStringProperty("target", target)
                    .writeStringProperty("protocol", protocolName())
                    .writeNumberProperty("status", status)
                    .writeStringProperty("reason", reason == null ? null : reason.word())
                    .writeBooleanProperty("complete", complete)
                    .writeStringProperty("route", route.isEmpty() ? null : route)
                    .writeStringProperty("pool", pool.isEmpty() ? null : pool)
                    .writeStringProperty("server", server)
                    .writeNumberProperty("attempts", attempts)
                    .writeNumberProperty("request_bytes", requestBytes)
                    .writeNumberProperty("response_bytes", responseBytes);
            writeMillis(json, "queue_ms", queuedNanos);
            writeMillis(json, "server_ms", serverNanos);
            writeMillis(json, "duration_ms", totalNanos);
            json.writeStringProperty("key", key)
                    .writeStringProperty("priority", word(priority))
                    .writeStringProperty("refused_by", word(refusedBy))
                    .writeBooleanProperty("would_refuse", wouldRefuse)
                    .writeStringProperty("trace_id", traceId);
            if (grpcStatus != null) {
                json.writeNumberProperty("grpc_status", grpcStatus.code());
            }
            json.writeEndObject().writeRaw('\n');
        }
    }

    private static void writeMillis(JsonGenerator json, String name, long nanos) {
        if (nanos < 0) {
            json.writeNullProperty(name);
        } else {
            long micros = nanos / 1000;
            json.writeNumberProperty(name, micros / 1000.0);
        }
    }

    private static @Nullable String word(@Nullable Enum<?> constant) {
        return constant == null ? null : constant.name().toLowerCase(Locale.ROOT);
    }

    private String protocolName() {
        return switch (protocol) {
            case HTTP_1_0 -> "HTTP/1.0";
            case HTTP_1_1 -> "HTTP/1.1";
            case HTTP_2 -> "HTTP/2";
        };
    }

    /** Apart from the record, so that the log's thread loads Jackson and a request's does not. */
    private static final class Format {
        static final JsonFactory JSON =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        static final DateTimeFormatter TIME =
                new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    }
}
