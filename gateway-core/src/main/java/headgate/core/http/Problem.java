package headgate.core.http;

import headgate.limits.internal.http.HttpRules;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The gateway's own answer for one reason (RFC 9457 and RFC 9209), encoded in advance so that refusing is cheap. */
public final class Problem {
    private static final List<Problem> BY_REASON =
            Arrays.stream(Reason.values()).map(Problem::new).toList();

    private final Reason reason;
    private final ByteBuffer body;
    private final String length;
    private final String proxyStatus;

    private Problem(Reason reason) {
        this.reason = reason;
        String json = HttpRules.problem(reason.phrase(), reason.status(), reason.word(), reason.detail);
        this.body = ByteBuffer.wrap(json.getBytes(StandardCharsets.US_ASCII)).asReadOnlyBuffer();
        this.length = Integer.toString(body.remaining());
        this.proxyStatus = HttpRules.proxyStatus(reason.proxyError, reason.word());
    }

    @SuppressWarnings("EnumOrdinal") // The list is made from values(), in order.
    public static Problem of(Reason reason) {
        return BY_REASON.get(reason.ordinal());
    }

    public ByteBuffer body() {
        return body.duplicate();
    }

    public OwnAnswer answer(String requestId) {
        return new OwnAnswer(reason.status(), sink -> writeFields(sink, requestId, false), body);
    }

    public void writeFields(FieldSink sink, String requestId, boolean close) {
        if (close) {
            sink.add("Connection", "close");
        }
        if (reason.status() == 503) {
            sink.add("Retry-After", HttpRules.RETRY_AFTER_SECONDS);
        }
        sink.add("Proxy-Status", proxyStatus);
        sink.add("X-Request-Id", requestId);
        sink.add("Content-Type", "application/problem+json");
        sink.add("Content-Length", length);
        sink.add("Date", HttpDate.now());
    }
}
