package headgate.core.upstream;

import headgate.core.http.GrpcStatus;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The two messages of {@code grpc.health.v1.Health/Check}. Each has one field, so neither needs a protobuf library. */
final class GrpcHealth {
    /** A flag for compression, and the message's length. */
    private static final int PREFIX = 5;

    private static final byte SERVICE_FIELD = 0x0a;
    private static final byte STATUS_FIELD = 0x08;
    private static final int SERVING = 1;
    private static final int NOT_SERVING = 2;

    private GrpcHealth() {}

    /** Takes a name of at most 16,383 bytes, whose length fits a varint of two. */
    static byte[] request(String service) {
        byte[] name = service.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(PREFIX + 3 + name.length)
                .put((byte) 0)
                .putInt(3 + name.length)
                .put(SERVICE_FIELD)
                .put((byte) (name.length | 0x80))
                .put((byte) (name.length >> 7))
                .put(name)
                .array();
    }

    /** What is wrong, or null for {@code SERVING}. */
    static @Nullable String fault(Http2Check.Response response) {
        GrpcStatus status = GrpcStatus.in(response.fields());
        if (status == null) {
            return "status " + response.status() + " with no grpc-status";
        }
        if (status != GrpcStatus.OK) {
            return switch (status) {
                case NOT_FOUND -> "its health service does not know that name";
                case UNIMPLEMENTED -> "it has no gRPC health service";
                default -> "grpc-status " + status;
            };
        }
        ByteBuffer body = response.body();
        boolean hasStatus = body.limit() >= PREFIX + 2 && body.get(0) == 0 && body.get(PREFIX) == STATUS_FIELD;
        int serving = hasStatus ? body.get(PREFIX + 1) : 0;
        return serving == SERVING ? null : serving == NOT_SERVING ? "NOT_SERVING" : "its serving status is unknown";
    }
}
