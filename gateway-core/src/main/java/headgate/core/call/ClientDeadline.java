package headgate.core.call;

import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Syntax;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The moment at which a client stops waiting, and the header in which it said so. */
record ClientDeadline(String header, long at, LongSupplier clock) {
    /** A longer time shortens no timeout, and would overflow. */
    private static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(365);

    /** Returns null if there is no such header, or its value is not a whole number of milliseconds. */
    static @Nullable ClientDeadline of(ClientRequest request, @Nullable String header, LongSupplier clock, long now) {
        String value = header == null ? null : request.field(header);
        long millis = value == null ? -1 : Syntax.contentLength(value);
        if (header == null || millis < 0 || millis > LONGEST_MILLIS) {
            return null;
        }
        return new ClientDeadline(header, now + TimeUnit.MILLISECONDS.toNanos(millis), clock);
    }

    boolean hasPassed(long now) {
        return now - at >= 0;
    }

    /** Passes fields on, with the time that is now left in place of the client's figure. */
    FieldSink updating(FieldSink sink) {
        // Never 0, which some servers read as no deadline.
        String left = Long.toString(Math.max(1, TimeUnit.NANOSECONDS.toMillis(at - clock.getAsLong())));
        return (name, value) -> sink.add(name, name.equalsIgnoreCase(header) ? left : value);
    }
}
