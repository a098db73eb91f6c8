package headgate.limits.internal.fleet;

import static java.util.Objects.requireNonNullElse;

import headgate.limits.FleetStatus;
import headgate.limits.LeaseStore;
import headgate.limits.LeaseStore.Claim;
import headgate.limits.LeaseStore.Grant;
import headgate.limits.LimitSpec;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One limiter's part of a fleet's limit. Calls read {@link #allowance} and never talk to the store.
 *
 * <p>The fleet stays within its limit because each claim states the most that this member may be using, and the store
 * gives none of that to another. So the allowance is lowered before a claim counts the calls in flight, and the limiter
 * reads the allowance again after it has counted a new call: one of the two always sees the other.
 *
 * <p>At most one claim is under way, and all are sent from the store's thread.
 */
public final class Lease {
    /** The longest that a call with no place in the queue waits for a claim. Outlasts {@link #PATIENCE_TICKS}. */
    public static final long ROUND_TRIP_NANOS = Duration.ofSeconds(1).toNanos();

    private static final System.Logger LOG = System.getLogger(Lease.class.getName());
    private static final Duration TICK = Duration.ofMillis(100);
    /** A claim is given up after this many ticks. Ticks, not time, so that a pause of ours is not the store's fault. */
    private static final int PATIENCE_TICKS = 8;
    /** The first claim also waits for the connection, in a process that is busy starting. */
    private static final int FIRST_PATIENCE_TICKS = 30;
    /** Ticks between claims while permits are plentiful, or the store is away. */
    private static final int CALM_TICKS = 10;
    /** Scarce permits are claimed every tick, and one tick later for each this many members, to spare the store. */
    private static final int MEMBERS_PER_TICK = 50;

    private enum State {
        JOINING,
        LEASED,
        FALLBACK
    }

    private record Status(boolean connected, int leased, int fleetLimit, int fallback, int members)
            implements FleetStatus {}

    private final LeaseStore store;
    private final String name;
    private final String member = UUID.randomUUID().toString();
    private final LongSupplier clock;
    private final LeaseHolder holder;
    private final Demand demand = new Demand();
    private final AtomicBoolean claimScheduled = new AtomicBoolean();

    private volatile int allowance;
    private volatile boolean mayGrow = true;

    // Guarded by this.
    private LimitSpec spec;
    private State state = State.JOINING;
    private Grant grant = new Grant(0, 0, false, 0, false);
    private @Nullable Claim pending;
    private long claimedAt;
    private long validSince;
    private int ticksSinceClaim;
    private boolean ticking;
    private boolean closed;
    private boolean abandoned;
    /** Whether the store may still count permits as ours. */
    private boolean onRecord;

    public Lease(LeaseStore store, String name, LimitSpec spec, LongSupplier clock, LeaseHolder holder) {
        this.store = store;
        this.name = name;
        this.spec = spec;
        this.clock = clock;
        this.holder = holder;
    }

    /** How many calls may be in flight. */
    public int allowance() {
        return allowance;
    }

    /** Whether the store met the last claim in full, so that asking for more is worth a wait. */
    public boolean mayGrow() {
        return mayGrow;
    }

    public void noteDemand(int calls) {
        demand.note(calls);
    }

    public void noteRefusal() {
        demand.noteRefusal();
    }

    /** Has a claim sent at once, if one is due. A full fleet is asked again only as the ticks go. */
    public void claimSoon() {
        if (mayGrow && claimScheduled.compareAndSet(false, true)) {
            schedule(
                    () -> {
                        claimScheduled.set(false);
                        claimIfDue();
                    },
                    Duration.ZERO);
        }
    }

    public synchronized void reconfigure(LimitSpec next) {
        spec = next;
        if (state == State.FALLBACK) {
            allowance = fallback();
        }
    }

    /** Gives the permits back as soon as no call uses them. A later call takes up the lease again. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        schedule(this::claimIfDue, Duration.ZERO);
    }

    /** Gives the permits back now: the limiter's calls no longer count in the fleet. */
    public void abandon() {
        synchronized (this) {
            abandoned = true;
        }
        close();
    }

    public synchronized FleetStatus status() {
        boolean leased = state == State.LEASED;
        return new Status(leased, leased ? allowance : 0, spec.maxConcurrent(), fallback(), grant.members());
    }

    private void tick() {
        boolean fellBack;
        boolean goesOn;
        synchronized (this) {
            ticksSinceClaim++;
            fellBack = fallBackIfOverdue();
            goesOn = !isDone() || pending != null || isDue();
            if (!goesOn) {
                ticking = false;
                state = State.JOINING;
                allowance = 0;
                mayGrow = true;
            }
        }
        if (fellBack) {
            holder.onLeaseChanged();
        }
        claimIfDue();
        if (goesOn) {
            schedule(this::tick, TICK);
        }
    }

    private boolean fallBackIfOverdue() {
        if (pending != null && ticksSinceClaim > (state == State.JOINING ? FIRST_PATIENCE_TICKS : PATIENCE_TICKS)) {
            pending = null;
            fallBack("the store does not answer");
            return true;
        }
        if (state == State.LEASED && clock.getAsLong() - validSince >= LeaseStore.LEASE_LIFE.toNanos()) {
            fallBack("its lease lapsed while this process stood still");
            return true;
        }
        return false;
    }

    private void claimIfDue() {
        Claim claim;
        boolean startTicking;
        synchronized (this) {
            if (pending != null || !isDue()) {
                return;
            }
            claim = nextClaim();
            pending = claim;
            claimedAt = clock.getAsLong();
            ticksSinceClaim = 0;
            onRecord = true;
            startTicking = !ticking;
            ticking = true;
        }
        if (startTicking) {
            schedule(this::tick, TICK);
        }
        var unused = send(claim).whenComplete((answer, failure) -> {
            if (failure == null) {
                onGrant(claim, answer);
            } else {
                onFailure(claim, rootCause(failure));
            }
        });
    }

    private CompletionStage<Grant> send(Claim claim) {
        try {
            return store.renew(claim);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private boolean isDue() {
        if (isDone()) {
            return onRecord && state == State.LEASED;
        }
        if (!ticking || (mayGrow && Math.min(holder.demand(), holder.ceiling()) > allowance)) {
            return true;
        }
        boolean hurry = state == State.LEASED && onRecord && grant.contended();
        return ticksSinceClaim >= (hurry ? Math.min(1 + grant.members() / MEMBERS_PER_TICK, CALM_TICKS) : CALM_TICKS);
    }

    private boolean isDone() {
        return abandoned || (closed && holder.demand() == 0);
    }

    private Claim nextClaim() {
        int limit = spec.maxConcurrent();
        int need = isDone() ? 0 : (int) Math.min(demand.take(holder.demand()), holder.ceiling());
        // Spare permits save round trips as demand grows. A small limit has none to spare.
        int want = need == 0 ? 0 : (int) Math.min((long) need + need / 8 + limit / 32, limit);
        if (state == State.LEASED) {
            allowance = Math.min(allowance, want);
        }
        int using = abandoned ? 0 : Math.max(allowance, holder.using());
        return new Claim(name, member, limit, need, want, using, grant.epoch());
    }

    @SuppressWarnings("ReferenceEquality") // An equal claim that was given up must not pass for the pending one.
    private synchronized boolean settle(Claim claim) {
        if (pending != claim) {
            return false;
        }
        pending = null;
        return true;
    }

    private void onGrant(Claim claim, Grant answer) {
        synchronized (this) {
            if (!settle(claim)) {
                return;
            }
            grant = answer;
            if (answer.recovering()) {
                fallBack("the store has lost its data");
            } else {
                if (state == State.FALLBACK) {
                    LOG.log(Level.INFO, "Limit " + name + " has rejoined the fleet");
                }
                state = State.LEASED;
                validSince = claimedAt;
                onRecord = claim.want() > 0 || claim.using() > 0;
                allowance = answer.permits();
                mayGrow = answer.permits() >= claim.need();
            }
        }
        holder.onLeaseChanged();
        claimSoon();
    }

    private void onFailure(Claim claim, String cause) {
        synchronized (this) {
            if (!settle(claim)) {
                return;
            }
            fallBack(cause);
        }
        holder.onLeaseChanged();
    }

    private void fallBack(String cause) {
        if (state != State.FALLBACK && !isDone()) {
            LOG.log(
                    Level.WARNING,
                    "Limit " + name + " runs on fallback-concurrent " + fallback() + " until the store is back: "
                            + cause);
        }
        state = State.FALLBACK;
        mayGrow = false;
        allowance = fallback();
    }

    private int fallback() {
        return Math.min(spec.fallbackConcurrent().orElse(Integer.MAX_VALUE), spec.maxConcurrent());
    }

    private void schedule(Runnable task, Duration delay) {
        try {
            store.schedule(task, delay);
        } catch (RejectedExecutionException e) {
            synchronized (this) {
                // Closed on purpose, so there is nothing to warn of.
                state = State.FALLBACK;
                pending = null;
                fallBack("the store was closed");
            }
            holder.onLeaseChanged();
        }
    }

    private static String rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null ? rootCause(cause) : requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
