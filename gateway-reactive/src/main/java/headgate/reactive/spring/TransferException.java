package headgate.reactive.spring;

import headgate.core.call.Failure;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Carries a body's {@link Failure} through the filters, with the status that Spring answers if none handles it. */
final class TransferException extends ResponseStatusException {
    private static final long serialVersionUID = 1;

    final Failure failure;

    TransferException(Failure failure) {
        super(statusOf(failure));
        this.failure = failure;
    }

    private static HttpStatus statusOf(Failure failure) {
        return switch (failure) {
            case BAD_REQUEST, CLIENT_GONE -> HttpStatus.BAD_REQUEST;
            case BODY_TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
            case CLIENT_TIMEOUT -> HttpStatus.REQUEST_TIMEOUT;
            case SERVER_TIMEOUT, DEADLINE_EXCEEDED -> HttpStatus.GATEWAY_TIMEOUT;
            default -> HttpStatus.BAD_GATEWAY;
        };
    }

    /** A peer's fault is no bug, and is frequent under overload, so it gets no stack trace. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
