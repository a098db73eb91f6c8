package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Grpc;
import headgate.core.http.Syntax;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The moment at which a client stops waiting.
 *
 * @param header the {@code deadline-header}, if the client gave a time there
 * @param grpc true if it gave one in {@code grpc-timeout}
 */
record ClientDeadline(@Nullable String header, boolean grpc, long at, LongSupplier clock) {
    /** A longer time shortens no timeout, and would overflow. */
    private static final long LONGEST_NANOS = TimeUnit.DAYS.toNanos(365);

    /** Takes the shorter of the two times. Returns null if neither is there and well formed. */
    static @Nullable ClientDeadline of(ClientRequest request, @Nullable String header, LongSupplier clock, long now) {
        String millis = header == null ? null : request.field(header);
        String timeout = request.isGrpc() ? request.field(Grpc.TIMEOUT) : null;
        long byHeader = millis == null ? -1 : TimeUnit.MILLISECONDS.toNanos(Syntax.contentLength(millis));
        long byGrpc = timeout == null ? -1 : Grpc.timeoutNanos(timeout);
        boolean hasHeader = byHeader >= 0 && byHeader <= LONGEST_NANOS;
        boolean hasGrpc = byGrpc >= 0 && byGrpc <= LONGEST_NANOS;
        if (!hasHeader && !hasGrpc) {
            return null;
        }
        long nanos = Math.min(hasHeader ? byHeader : LONGEST_NANOS, hasGrpc ? byGrpc : LONGEST_NANOS);
        return new ClientDeadline(hasHeader ? header : null, hasGrpc, now + nanos, clock);
    }

    boolean hasPassed(long now) {
        return now - at >= 0;
    }

    /** Passes fields on, with the time that is now left in place of the client's figures. */
    FieldSink updating(FieldSink sink) {
        long left = at - clock.getAsLong();
        return (name, value) -> {
            if (grpc && name.equalsIgnoreCase(Grpc.TIMEOUT)) {
                sink.add(name, Grpc.timeout(left));
            } else if (name.equalsIgnoreCase(header)) {
                // Never 0, which some servers read as no deadline.
                sink.add(name, Long.toString(Math.max(1, TimeUnit.NANOSECONDS.toMillis(left))));
            } else {
                sink.add(name, value);
            }
        };
    }
}
