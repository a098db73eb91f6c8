package headgate.perf.load;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/**
 * The little of gRPC's wire format that a unary call needs. A gRPC library would load the machine more than a proxy.
 */
public final class Grpc {
    static final String CONTENT_TYPE = "application/grpc";
    static final String STATUS = "grpc-status";
    static final String OK = "0";
    static final String UNAVAILABLE = "14";

    private static final String DEADLINE_EXCEEDED = "4";
    private static final String RESOURCE_EXHAUSTED = "8";

    private Grpc() {}

    /** A call with a message of 100 bytes, for {@link Protocol#HTTP2}. */
    public static Request call(Duration deadline) {
        List<Request.Header> headers = List.of(
                new Request.Header("Content-Type", CONTENT_TYPE),
                new Request.Header("TE", "trailers"),
                new Request.Header("grpc-timeout", deadline.toMillis() + "m"));
        return new Request("POST", Work.GRPC.path(), headers, Request.bodyOf(message(100)), 1);
    }

    /** So many zeros, after the prefix that marks them as one message with no compression. */
    static byte[] message(int length) {
        return ByteBuffer.allocate(5 + length).put((byte) 0).putInt(length).array();
    }

    static Outcome outcomeOf(String status) {
        return switch (status) {
            case OK -> Outcome.OK;
            case UNAVAILABLE, RESOURCE_EXHAUSTED -> Outcome.REFUSED;
            case DEADLINE_EXCEEDED -> Outcome.LATE;
            default -> Outcome.FAILED;
        };
    }
}
