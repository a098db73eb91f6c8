package headgate.loom.io;

import headgate.core.call.Failure;
import java.io.IOException;

/** Ends a step early. It is an IOException so that it can pass through Undertow's channels. */
public final class TransferException extends IOException {
    private final Failure failure;

    public TransferException(Failure failure) {
        this.failure = failure;
    }

    public Failure failure() {
        return failure;
    }

    /** Under overload these are common, and nobody reads the trace. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
