package headgate.perf.load;

import io.netty.channel.EventLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A single request, sent exactly as a load would send it. */
public final class OneRequest {
    private OneRequest() {}

    /** Returns why it got no good answer, or nothing if it got one. */
    @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with its loop.
    public static Optional<IOException> failure(Target target, Duration deadline) {
        EventLoop loop = Transport.newLoop("probe");
        CompletableFuture<Optional<IOException>> failure = new CompletableFuture<>();
        Connection connection = new Connection(target, loop, _ -> {});
        loop.execute(() -> connection.send(outcome ->
                failure.complete(outcome == Outcome.OK ? Optional.empty() : Optional.of(connection.failure(outcome)))));
        loop.schedule(() -> connection.close(Outcome.LATE), deadline.toNanos(), TimeUnit.NANOSECONDS);
        try {
            return failure.join();
        } finally {
            Transport.stop(loop);
        }
    }
}
