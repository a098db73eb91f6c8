package headgate.limits.internal.policy;

import java.util.concurrent.Semaphore;

/** A fixed number of permits. Nobody waits on the semaphore itself, whose queue has no bound and no priorities. */
public final class SemaphorePolicy implements LimitPolicy {
    private final int limit;
    private final Semaphore permits;

    public SemaphorePolicy(int limit) {
        this.limit = limit;
        this.permits = new Semaphore(limit);
    }

    @Override
    public int limit() {
        return limit;
    }

    @Override
    public boolean tryEnter() {
        return permits.tryAcquire();
    }

    @Override
    public void exit() {
        permits.release();
    }
}
