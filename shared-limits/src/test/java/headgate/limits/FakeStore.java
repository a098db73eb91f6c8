package headgate.limits;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/** A store on fake time, which answers each claim one millisecond later in the way that the test chooses. */
final class FakeStore implements LeaseStore {
    private record Timed(long at, long order, Runnable task) {}

    final List<Claim> claims = new ArrayList<>();
    /** Throws for a store that refuses, and returns null for one that never answers. */
    Function<Claim, Grant> answer;

    private final PriorityQueue<Timed> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timed::at).thenComparingLong(Timed::order));
    private long now;
    private long scheduled;
    private boolean closed;

    /** From now on the rest of the fleet leaves this many permits. */
    void offer(int permits) {
        answer = claim -> new Grant(Math.min(claim.want(), permits), 3, permits < claim.want(), 1, false);
    }

    long now() {
        return now;
    }

    void pass(long millis) {
        long until = now + Duration.ofMillis(millis).toNanos();
        while (!timers.isEmpty() && timers.peek().at() <= until) {
            Timed next = timers.remove();
            now = Math.max(now, next.at());
            next.task().run();
        }
        now = until;
    }

    /** Time passes while the process stands still. */
    void freeze(long millis) {
        now += Duration.ofMillis(millis).toNanos();
    }

    boolean isQuiet() {
        return timers.isEmpty();
    }

    @Override
    public CompletionStage<Grant> renew(Claim claim) {
        claims.add(claim);
        CompletableFuture<Grant> result = new CompletableFuture<>();
        schedule(
                () -> {
                    try {
                        Grant grant = answer.apply(claim);
                        if (grant != null) {
                            result.complete(grant);
                        }
                    } catch (RuntimeException e) {
                        result.completeExceptionally(e);
                    }
                },
                Duration.ofMillis(1));
        return result;
    }

    @Override
    public void schedule(Runnable task, Duration delay) {
        if (closed) {
            throw new RejectedExecutionException();
        }
        timers.add(new Timed(now + delay.toNanos(), scheduled++, task));
    }

    @Override
    public void close() {
        closed = true;
    }
}
