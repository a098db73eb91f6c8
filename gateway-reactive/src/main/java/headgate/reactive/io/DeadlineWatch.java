package headgate.reactive.io;

import headgate.core.call.Deadlines;
import headgate.core.call.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one timer at the earliest of some {@link Deadlines}. */
public final class DeadlineWatch {
    private final Loop loop;
    private final Deadlines deadlines;
    private final Consumer<Failure> onExpiry;
    private @Nullable Alarm alarm;
    private boolean outdated;
    private boolean stopped;

    public DeadlineWatch(Loop loop, Deadlines deadlines, Consumer<Failure> onExpiry) {
        this.loop = loop;
        this.deadlines = deadlines;
        this.onExpiry = onExpiry;
    }

    public Deadlines deadlines() {
        return deadlines;
    }

    /** Call it after each report or step, which may have shortened the time left. */
    public void update() {
        if (!outdated && !stopped) {
            outdated = true;
            loop.afterReads(this::setAlarm);
        }
    }

    private void setAlarm() {
        outdated = false;
        long left = stopped ? Deadlines.NEVER : deadlines.nanosLeft();
        if (left != Deadlines.NEVER) {
            if (alarm == null) {
                alarm = loop.borrowAlarm(this::check);
            }
            alarm.set(left);
        }
    }

    private void check() {
        Failure failure = deadlines.expired();
        if (failure == null) {
            setAlarm();
        } else {
            onExpiry.accept(failure);
        }
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Safe to repeat. */
    public void stop() {
        stopped = true;
        if (alarm != null) {
            loop.giveBack(alarm);
            alarm = null;
        }
    }
}
