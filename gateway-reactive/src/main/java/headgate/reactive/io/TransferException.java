package headgate.reactive.io;

import headgate.core.call.Failure;
import java.io.IOException;

/** Carries a {@link Failure} through the filter chain. */
public final class TransferException extends IOException {
    private static final long serialVersionUID = 1;

    public final Failure failure;

    public TransferException(Failure failure) {
        super(failure.name());
        this.failure = failure;
    }

    /** A peer's fault is no bug, and is frequent under overload, so it gets no stack trace. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
