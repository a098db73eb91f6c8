package headgate.perf.load;

import io.netty.channel.EventLoop;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * Sends requests on a schedule, however slowly they are answered, as independent users do. A request that finds no idle
 * connection opens one; a client that reaches its deadline hangs up.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The schedule is only ever stopped with its loop.
public final class OpenLoop implements AutoCloseable {
    /** A request beyond this many in flight fails without being sent. */
    private static final int MAX_IN_FLIGHT = 16_384;

    private final SequencedSet<Caller> idle = new LinkedHashSet<>();
    private final Histogram lagMicros = new Histogram(2);
    private final CountDownLatch finished = new CountDownLatch(1);
    private final EventLoop loop;
    private final Callers callers;
    private final Arrivals arrivals;
    private final long deadlineNanos;
    private final Recorder recorder;
    private long startNanos;
    private boolean requestDue;
    private int inFlight;
    private volatile boolean closed;

    private OpenLoop(EventLoop loop, Target target, Arrivals arrivals, Duration deadline, Recorder recorder) {
        this.loop = loop;
        this.callers = new Callers(target, loop);
        this.arrivals = arrivals;
        this.deadlineNanos = deadline.toNanos();
        this.recorder = recorder;
    }

    /** Starts the load on a thread of its own. */
    public static OpenLoop start(URI uri, Arrivals arrivals, Duration deadline, Recorder recorder) {
        return start(new LoadThread("load"), new Target(uri), arrivals, deadline, recorder);
    }

    /** The loads of one thread count their time from the start of the first. */
    public static OpenLoop start(
            LoadThread thread, Target target, Arrivals arrivals, Duration deadline, Recorder recorder) {
        OpenLoop load = new OpenLoop(thread.loop, target, arrivals, deadline, recorder);
        load.loop.execute(() -> {
            load.startNanos = thread.startNanos();
            load.sendWhatIsDue();
        });
        return load;
    }

    /** Waits until the arrivals are over and every request has ended. */
    public void await() throws InterruptedException {
        finished.await();
    }

    /** How far behind its schedule the generator itself was, at the 99th percentile. Read after {@link #await}. */
    public double lagMillis() {
        return lagMicros.getValueAtPercentile(99) / 1000.0;
    }

    /** Stops at once. Requests in flight are dropped and not recorded. */
    @Override
    public void close() {
        closed = true;
        Transport.stop(loop);
        finished.countDown();
    }

    private void sendWhatIsDue() {
        // In batches, so that a generator that is behind still reads its answers.
        for (int batch = 0; batch < 64 && !arrivals.isOver() && arrivals.nanos() <= elapsed(); batch++) {
            if (requestDue) {
                send(arrivals.nanos());
            }
            requestDue = arrivals.advance();
        }
        if (arrivals.isOver()) {
            finishIfDone();
        } else if (!closed) {
            loop.schedule(this::sendWhatIsDue, arrivals.nanos() - elapsed(), TimeUnit.NANOSECONDS);
        }
    }

    private void send(long due) {
        long lag = elapsed() - due;
        lagMicros.recordValue(lag / 1000);
        if (lag >= deadlineNanos) {
            // Connecting only to hang up would put a starved generator further behind.
            recorder.record(due, lag, Outcome.LATE);
            return;
        }
        if (inFlight == MAX_IN_FLIGHT) {
            recorder.record(due, lag, Outcome.FAILED);
            return;
        }
        inFlight++;
        Caller caller = idle.isEmpty() ? callers.create(idle::remove) : idle.removeLast();
        Future<?> timer = loop.schedule(() -> caller.close(Outcome.LATE), deadlineNanos - lag, TimeUnit.NANOSECONDS);
        caller.send(outcome -> {
            timer.cancel(false);
            inFlight--;
            if (!closed) {
                recorder.record(due, elapsed() - due, outcome);
            }
            if (caller.isReusable()) {
                idle.add(caller);
            }
            finishIfDone();
        });
    }

    private void finishIfDone() {
        if (inFlight == 0 && arrivals.isOver()) {
            finished.countDown();
        }
    }

    private long elapsed() {
        return System.nanoTime() - startNanos;
    }
}
