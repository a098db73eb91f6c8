package headgate.perf.load;

import io.netty.channel.EventLoop;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a fixed number of requests in flight, sending the next as each ends. It finds the most that a server can do.
 * Its latencies flatter a slow server, which it spares, so take those from an {@link OpenLoop}.
 */
public final class ClosedLoop implements AutoCloseable {
    /** Keeps a dead server from turning the load into a storm of connection attempts. */
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 50;

    private final EventLoop loop = Transport.newLoop("load");
    private final long startNanos = System.nanoTime();
    private final Callers callers;
    private final Recorder recorder;
    private final CountDownLatch running;
    private volatile boolean stopping;

    private ClosedLoop(Target target, int connections, Recorder recorder) {
        this.callers = new Callers(target, loop);
        this.recorder = recorder;
        this.running = new CountDownLatch(connections);
    }

    /** Starts the load on a thread of its own. It runs until closed. */
    public static ClosedLoop start(Target target, int connections, Recorder recorder) {
        ClosedLoop load = new ClosedLoop(target, connections, recorder);
        for (int i = 0; i < connections; i++) {
            load.loop.execute(load::connect);
        }
        return load;
    }

    /** Lets the requests in flight end first, so that a proxy keeps its connections to the service. */
    @Override
    public void close() {
        stopping = true;
        try {
            boolean _ = running.await(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Transport.stop(loop);
        }
    }

    private void connect() {
        send(callers.create(_ -> {}));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The pause is only ever cut short with its loop.
    private void send(Caller caller) {
        long sent = System.nanoTime();
        caller.send(outcome -> {
            recorder.record(sent - startNanos, System.nanoTime() - sent, outcome);
            if (stopping) {
                running.countDown();
            } else if (caller.isReusable()) {
                send(caller);
            } else {
                long pause = outcome == Outcome.FAILED ? PAUSE_AFTER_FAILURE_MILLIS : 0;
                loop.schedule(this::connect, pause, TimeUnit.MILLISECONDS);
            }
        });
    }
}
