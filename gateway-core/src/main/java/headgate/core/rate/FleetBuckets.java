package headgate.core.rate;

import headgate.limits.internal.fleet.RateStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this gateway's buckets in step with the fleet's. Requests are decided from the local bucket. Afterwards the
 * store is told what was taken, and answers with what the fleet has left, which lowers the local bucket. What several
 * gateways let through before they heard of each other becomes a debt, so the rate holds over time.
 *
 * <p>One batch is under way at a time, sent from the store's thread.
 */
final class FleetBuckets {
    private static final System.Logger LOG = System.getLogger(FleetBuckets.class.getName());
    private static final Duration BETWEEN_BATCHES = Duration.ofMillis(20);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
    private static final int BATCH = 500;

    /** Buckets that wait for a report. Past this, what is taken from further ones counts only here. */
    private static final int MOST_LISTED = 5000;

    private final RateStore store;
    private final Queue<Allowance> listed = new ConcurrentLinkedQueue<>();
    private final AtomicInteger listedCount = new AtomicInteger();
    private final AtomicBoolean sending = new AtomicBoolean();
    private volatile boolean connected = true;

    FleetBuckets(RateStore store) {
        this.store = store;
    }

    boolean isConnected() {
        return connected;
    }

    void taken(Allowance allowance) {
        if (allowance.noteForFleet(listedCount.get() < MOST_LISTED)) {
            listedCount.incrementAndGet();
            listed.add(allowance);
            startSending();
        }
    }

    private void startSending() {
        if (!listed.isEmpty() && sending.compareAndSet(false, true)) {
            sendAfter(Duration.ZERO);
        }
    }

    private void sendAfter(Duration delay) {
        try {
            store.schedule(this::send, delay);
        } catch (RejectedExecutionException _) {
            // The gateway is closing.
        }
    }

    private void send() {
        List<Allowance.Report> batch = new ArrayList<>();
        for (Allowance next; batch.size() < BATCH && (next = listed.poll()) != null; ) {
            listedCount.decrementAndGet();
            batch.add(next.report());
        }
        if (batch.isEmpty()) {
            sending.set(false);
            startSending();
            return;
        }
        var _ = CompletableFuture.completedFuture(
                        batch.stream().map(Allowance.Report::spending).toList())
                .thenCompose(store::spend)
                .thenAccept(left -> deduct(batch, left))
                .whenComplete((_, failure) -> sent(failure));
    }

    private static void deduct(List<Allowance.Report> batch, List<Long> left) {
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).from().deduct(batch.get(i).held() - left.get(i));
        }
    }

    private void sent(@Nullable Throwable failure) {
        if (failure != null && connected) {
            LOG.log(
                    Level.WARNING,
                    "Rate limits count on each gateway alone until the store is back: " + failure.getCause());
        } else if (failure == null && !connected) {
            LOG.log(Level.INFO, "Rate limits are shared with the fleet again");
        }
        connected = failure == null;
        sendAfter(connected ? BETWEEN_BATCHES : AFTER_FAILURE);
    }
}
