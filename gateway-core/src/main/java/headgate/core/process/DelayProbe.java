package headgate.core.process;

import headgate.core.call.OwnDelay;
import headgate.core.call.Traffic;
import headgate.core.gateway.ProxyPort;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;

/** The thread that measures the gateway's {@link OwnDelay}. It has its own, so that no other work makes it late. */
final class DelayProbe implements AutoCloseable {
    /** An idle gateway should cost next to nothing. */
    private static final Duration WHEN_IDLE = Duration.ofMillis(100);

    private final Thread thread;

    DelayProbe(Traffic traffic, ProxyPort proxy) {
        thread = Thread.ofPlatform().daemon().name("headgate-delay").start(() -> run(traffic, proxy));
    }

    private static void run(Traffic traffic, ProxyPort proxy) {
        try {
            while (true) {
                Duration sleep = traffic.calls() > 0 ? OwnDelay.EVERY : WHEN_IDLE;
                traffic.ownDelay().probe(proxy::runAsRequest, sleep.toNanos());
                Thread.sleep(sleep);
            }
        } catch (InterruptedException | RejectedExecutionException _) {
            // The gateway is closing.
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
