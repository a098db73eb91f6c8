package headgate.core.http;

import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/** The parts of gRPC's use of HTTP/2 that a proxy reads or writes. */
public final class Grpc {
    public static final String CONTENT_TYPE = "application/grpc";
    public static final String TIMEOUT = "grpc-timeout";

    private static final String UNIT_LETTERS = "numSMH";
    private static final TimeUnit[] UNITS = {
        TimeUnit.NANOSECONDS,
        TimeUnit.MICROSECONDS,
        TimeUnit.MILLISECONDS,
        TimeUnit.SECONDS,
        TimeUnit.MINUTES,
        TimeUnit.HOURS
    };
    private static final long MAX_TIMEOUT_VALUE = 99_999_999;

    private Grpc() {}

    /** True for {@code application/grpc} and {@code application/grpc+proto}, but not for gRPC-Web. */
    static boolean isContentType(String value) {
        int end = CONTENT_TYPE.length();
        return value.regionMatches(true, 0, CONTENT_TYPE, 0, end)
                && (value.length() == end || "+; ".indexOf(value.charAt(end)) >= 0);
    }

    /** Reads a {@code grpc-timeout} such as {@code 300m}. Returns -1 if it is malformed. */
    public static long timeoutNanos(String value) {
        int unit = value.isEmpty() ? -1 : UNIT_LETTERS.indexOf(value.charAt(value.length() - 1));
        long count = unit < 0 ? -1 : Syntax.contentLength(value.substring(0, value.length() - 1));
        return count < 0 ? -1 : UNITS[unit].toNanos(count);
    }

    /** Writes a {@code grpc-timeout}. It rounds up, so that the server's deadline is never before the gateway's. */
    public static String timeout(long nanos) {
        int unit = 0;
        while (Math.ceilDiv(nanos, UNITS[unit].toNanos(1)) > MAX_TIMEOUT_VALUE) {
            unit++;
        }
        return Long.toString(Math.ceilDiv(Math.max(1, nanos), UNITS[unit].toNanos(1))) + UNIT_LETTERS.charAt(unit);
    }

    /** The fields that end a call for this reason. */
    public static Fields trailers(Reason reason) {
        return sink -> {
            sink.add("grpc-status", Integer.toString(GrpcStatus.of(reason).code()));
            sink.add("grpc-message", reason.word() + ": " + reason.detail);
        };
    }

    /** The gateway's own answer to a gRPC call, which is a head with no body and no trailers. */
    public static OwnAnswer trailersOnly(Reason reason, String requestId) {
        Fields fields = sink -> {
            sink.add("Content-Type", CONTENT_TYPE);
            trailers(reason).forEach(sink);
        };
        return OwnAnswer.of(200, fields, ByteBuffer.allocate(0), requestId);
    }
}
