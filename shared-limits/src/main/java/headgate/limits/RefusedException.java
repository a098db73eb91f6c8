package headgate.limits;

import java.util.concurrent.RejectedExecutionException;

/** A limiter refused a task, which therefore never ran. */
public final class RefusedException extends RejectedExecutionException {
    private static final long serialVersionUID = 1;

    /** Why the task was refused. */
    private final Refusal refusal;

    RefusedException(String limiter, Refusal refusal) {
        super("limiter " + limiter + " refused the call: " + refusal);
        this.refusal = refusal;
    }

    /** Why the task was refused. */
    public Refusal refusal() {
        return refusal;
    }
}
