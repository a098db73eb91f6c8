package headgate.loom;

import headgate.core.call.Failure;

/** One wait for an outlet to drain, which fails when the peer has taken nothing for too long. */
final class Stall {
    private final Outlet outlet;
    private final long timeoutNanos;
    private final Failure failure;
    private long progress = -1;
    private long deadline;

    Stall(Outlet outlet, long timeoutNanos, Failure failure) {
        this.outlet = outlet;
        this.timeoutNanos = timeoutNanos;
        this.failure = failure;
    }

    /** Parks for part of the time. */
    void await() throws Cut {
        long now = System.nanoTime();
        if (outlet.progress() != progress) {
            progress = outlet.progress();
            deadline = now + timeoutNanos;
        } else if (now - deadline >= 0) {
            throw new Cut(failure);
        }
        outlet.await(Math.min(deadline - now, timeoutNanos / Outlet.LOOKS_PER_TIMEOUT));
    }
}
