package headgate.core.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statuses of a gRPC call, in the order of their codes. */
@SuppressWarnings("EnumOrdinal") // gRPC fixes the codes.
public enum GrpcStatus {
    OK,
    CANCELLED,
    UNKNOWN,
    INVALID_ARGUMENT,
    DEADLINE_EXCEEDED,
    NOT_FOUND,
    ALREADY_EXISTS,
    PERMISSION_DENIED,
    RESOURCE_EXHAUSTED,
    FAILED_PRECONDITION,
    ABORTED,
    OUT_OF_RANGE,
    UNIMPLEMENTED,
    INTERNAL,
    UNAVAILABLE,
    DATA_LOSS,
    UNAUTHENTICATED;

    private static final List<GrpcStatus> BY_CODE = List.of(values());

    /** The {@code grpc-status} among the fields, or null. One that gRPC does not define is {@code UNKNOWN}. */
    public static @Nullable GrpcStatus in(Fields fields) {
        String value = fields.first("grpc-status");
        if (value == null) {
            return null;
        }
        long code = Syntax.contentLength(value);
        return code >= 0 && code < BY_CODE.size() ? BY_CODE.get((int) code) : UNKNOWN;
    }

    public static GrpcStatus of(Reason reason) {
        return reason == Reason.DEADLINE_EXCEEDED ? DEADLINE_EXCEEDED : ofHttp(reason.status());
    }

    /** What a gRPC client makes of a response that has no {@code grpc-status}. */
    public static GrpcStatus ofHttp(int status) {
        return switch (status) {
            case 400 -> INTERNAL;
            case 401 -> UNAUTHENTICATED;
            case 403 -> PERMISSION_DENIED;
            case 404 -> UNIMPLEMENTED;
            case 429, 502, 503, 504 -> UNAVAILABLE;
            default -> UNKNOWN;
        };
    }

    public int code() {
        return ordinal();
    }

    /** The HTTP status that says the same about the server. A caller's mistake says that the server is well. */
    public int likeHttp() {
        return switch (this) {
            case RESOURCE_EXHAUSTED, UNAVAILABLE -> 503;
            case DEADLINE_EXCEEDED, CANCELLED -> 504;
            case UNKNOWN, INTERNAL, DATA_LOSS -> 500;
            default -> 200;
        };
    }
}
