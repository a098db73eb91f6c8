package headgate.limits;

import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A place in a limiter's queue, which ends in a {@link Permit} or a {@link Refusal}.
 *
 * <p>A thread that may block calls {@link #await}. An event loop calls {@link #onDecision}, and sets a timer for
 * {@link #nanosLeft}; when that fires it asks again, and at 0 calls {@link #expire}. Whoever loses interest calls
 * {@link #cancel}.
 */
public final class Ticket implements Admission {
    private static final System.Logger LOG = System.getLogger(Ticket.class.getName());

    /** The wait of a ticket that never expires and is never displaced. */
    static final long UNTIL_ADMITTED = Long.MAX_VALUE;

    static final Comparator<Ticket> OLDEST_FIRST = Comparator.comparingLong(ticket -> ticket.number);

    private final WaitQueue queue;
    /** Counts up within a queue, since two tickets may be issued in the same nanosecond. */
    private final long number;

    final Lane lane;
    final long since;
    final long maxWaitNanos;
    /** Beyond the queue's size, and kept only while the fleet's store may still grant more permits. */
    boolean provisional;

    private final CountDownLatch announced = new CountDownLatch(1);
    /** Written only under the queue's lock, which settles every race between grant, expiry and cancellation. */
    private volatile @Nullable Admission decision;

    private @Nullable Runnable callback;

    Ticket(WaitQueue queue, long number, Lane lane, long since, long maxWaitNanos) {
        this.queue = queue;
        this.number = number;
        this.lane = lane;
        this.since = since;
        this.maxWaitNanos = maxWaitNanos;
    }

    /**
     * Waits for the decision.
     *
     * @return a {@link Permit} or a {@link Refusal}
     * @throws InterruptedException if the thread is interrupted while it waits; the ticket is then cancelled
     */
    public Admission await() throws InterruptedException {
        Admission decided;
        try {
            while ((decided = decision) == null) {
                long left = nanosLeft();
                if (left == 0) {
                    expire();
                } else {
                    var unused = announced.await(left, TimeUnit.NANOSECONDS);
                }
            }
        } catch (InterruptedException e) {
            cancel();
            throw e;
        }
        return decided;
    }

    /**
     * Runs the action once when the ticket is decided, or at once if it already is. It runs on the thread that
     * decided, often one that is closing another permit, so it should only hand work to its own thread.
     */
    public void onDecision(Runnable action) {
        synchronized (announced) {
            if (decision == null) {
                Runnable earlier = callback;
                callback = earlier == null
                        ? action
                        : () -> {
                            runGuarded(earlier);
                            action.run();
                        };
                return;
            }
        }
        action.run();
    }

    /** A {@link Permit} or a {@link Refusal}, or null while the ticket waits. */
    public @Nullable Admission decision() {
        return decision;
    }

    /** How long to sleep before asking again, at most until the ticket is due; 0 once it is due or decided. */
    public long nanosLeft() {
        return queue.nanosLeft(this);
    }

    /** Ends the wait with {@link Refusal#QUEUE_TIMEOUT}, unless it has ended. Afterwards there is a decision. */
    public void expire() {
        queue.expire(this);
    }

    /**
     * Leaves the queue, or gives the permit back if one was granted. Afterwards the decision is a refusal: {@link
     * Refusal#QUEUE_TIMEOUT}, not counted as one, unless there was another. Safe to repeat, and from any thread.
     */
    public void cancel() {
        queue.cancel(this);
    }

    void decide(Admission admission) {
        decision = admission;
    }

    /** Tells whoever waits. Called outside the queue's lock. */
    void announce() {
        Runnable action;
        synchronized (announced) {
            action = callback;
            callback = null;
        }
        announced.countDown();
        if (action != null) {
            runGuarded(action);
        }
    }

    /** One waiter's fault must not reach the unrelated call that woke it, nor keep other waiters asleep. */
    private static void runGuarded(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "A ticket's onDecision action failed", e);
        }
    }
}
