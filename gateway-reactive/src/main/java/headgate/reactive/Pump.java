package headgate.reactive;

import headgate.core.call.Failure;
import headgate.core.call.Pace;
import org.jspecify.annotations.Nullable;

/**
 * Takes a body out of an {@link Inbox}. Every event just runs the pump, which looks at the state and does what can be
 * done. Netty reports a finished write from inside the flush, so a run that arrives during a run becomes another turn.
 */
abstract class Pump implements Runnable {
    final Loop loop;
    final Inbox from;
    private @Nullable PaceWatch watch;
    private boolean running;
    private boolean again;
    private boolean stopped;

    Pump(Loop loop, Inbox from) {
        this.loop = loop;
        this.from = from;
    }

    abstract void turn();

    /** The client's pace in this direction, or null if it is held to none. */
    abstract @Nullable Pace pace();

    abstract void failed(Failure failure);

    void start() {
        from.readBy(this);
        run();
    }

    @Override
    public final void run() {
        again = true;
        if (running) {
            return;
        }
        running = true;
        while (again && !stopped) {
            again = false;
            turn();
            if (!stopped) {
                from.regulate();
            }
        }
        running = false;
    }

    /** Safe to repeat. */
    final void stop() {
        if (!stopped) {
            stopped = true;
            from.readBy(null);
            if (watch != null) {
                watch.dispose();
            }
        }
    }

    final boolean isStopped() {
        return stopped;
    }

    final void fail(Failure failure) {
        if (!stopped) {
            stop();
            failed(failure);
        }
    }

    /** Records the client's progress, and whether the pump now waits on it. Most calls never wait, and need no timer. */
    final void clientMoved(long bytes, boolean waiting) {
        if (watch == null) {
            Pace pace = waiting ? pace() : null;
            if (pace == null) {
                return;
            }
            watch = new PaceWatch(loop, pace, () -> fail(Failure.CLIENT_TIMEOUT));
        }
        watch.update(bytes, waiting);
    }
}
