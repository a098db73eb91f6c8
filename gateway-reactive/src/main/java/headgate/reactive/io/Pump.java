package headgate.reactive.io;

import headgate.core.call.Failure;

/**
 * Takes a body out of an {@link Inbox}. Every event just runs the pump, which looks at the state and does what can be
 * done. Netty reports a finished write from inside the flush, so a run that arrives during a run becomes another turn.
 */
public abstract class Pump implements Runnable {
    protected final Inbox from;
    private boolean running;
    private boolean again;
    private boolean stopped;

    protected Pump(Inbox from) {
        this.from = from;
    }

    protected abstract void turn();

    protected abstract void failed(Failure failure);

    /** Runs once, however the pump ends. */
    protected void stopped() {}

    public void start() {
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
    public final void stop() {
        if (!stopped) {
            stopped = true;
            from.readBy(null);
            stopped();
        }
    }

    public final boolean isStopped() {
        return stopped;
    }

    public final void fail(Failure failure) {
        if (!stopped) {
            stop();
            failed(failure);
        }
    }
}
