package headgate.reactive.io;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A deadline that is cheap to move. Moving it later only writes a field: the task that is already scheduled finds the
 * new time when it runs. So a busy connection schedules one task for each timeout's length, not one for each request.
 */
public final class Alarm {
    private final EventLoop loop;
    private Runnable action;
    private boolean armed;
    private long deadline;
    private @Nullable ScheduledFuture<?> task;
    private long taskDeadline;

    Alarm(EventLoop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    Alarm ringing(Runnable newAction) {
        action = newAction;
        return this;
    }

    public void set(long nanos) {
        armed = true;
        deadline = System.nanoTime() + nanos;
        if (task == null || deadline - taskDeadline < 0) {
            schedule(nanos);
        }
    }

    public void clear() {
        armed = false;
    }

    /** Clears the alarm and takes its task off the loop, which would otherwise keep the owner in memory. */
    public void dispose() {
        armed = false;
        cancelTask();
    }

    private void schedule(long nanos) {
        cancelTask();
        taskDeadline = deadline;
        task = loop.schedule(this::check, nanos, TimeUnit.NANOSECONDS);
    }

    private void cancelTask() {
        if (task != null) {
            task.cancel(false);
            task = null;
        }
    }

    private void check() {
        task = null;
        if (!armed) {
            return;
        }
        long left = deadline - System.nanoTime();
        if (left > 0) {
            schedule(left);
        } else {
            armed = false;
            action.run();
        }
    }
}
