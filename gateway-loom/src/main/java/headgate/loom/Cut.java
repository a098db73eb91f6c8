package headgate.loom;

import headgate.core.call.Failure;
import java.io.IOException;

/** Ends a step early. It is an IOException so that it can pass through HttpCore's parsers. */
final class Cut extends IOException {
    private final Failure failure;

    Cut(Failure failure) {
        this.failure = failure;
    }

    Failure failure() {
        return failure;
    }

    /** Under overload these are common, and nobody reads the trace. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
