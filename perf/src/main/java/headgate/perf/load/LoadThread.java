package headgate.perf.load;

import io.netty.channel.EventLoop;

/**
 * A thread for several open loops or several services, which then wake it once for what they do at one time. Closing
 * any of them ends the thread, and so all of them.
 */
public final class LoadThread {
    final EventLoop loop;
    private boolean started;
    private long startNanos;

    public LoadThread(String name) {
        loop = Transport.newLoop(name);
    }

    /** When it was first asked. Called only on the thread. */
    long startNanos() {
        if (!started) {
            started = true;
            startNanos = System.nanoTime();
        }
        return startNanos;
    }
}
