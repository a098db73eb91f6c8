package headgate.reactive;

import headgate.core.call.Pace;

/** Times the waits on a client in one direction of a body, against its {@link Pace}. */
final class PaceWatch {
    private final Pace pace;
    private final Alarm alarm;
    private boolean waiting;
    private long since;

    PaceWatch(Loop loop, Pace pace, Runnable tooSlow) {
        this.pace = pace;
        this.alarm = loop.alarm(tooSlow);
    }

    /** Records the bytes moved since the last update, and whether the client is waited on from now. */
    void update(long moved, boolean nowWaiting) {
        long now = System.nanoTime();
        if (waiting) {
            pace.waited(now - since);
        }
        pace.moved(moved);
        waiting = nowWaiting;
        since = now;
        if (waiting) {
            alarm.set(pace.patienceNanos());
        } else {
            alarm.clear();
        }
    }

    void dispose() {
        alarm.dispose();
    }
}
