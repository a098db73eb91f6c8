package headgate.limits;

import static java.util.Objects.requireNonNullElse;

import headgate.limits.internal.calls.CallTracker;
import headgate.limits.internal.fleet.Lease;
import headgate.limits.internal.policy.LimitPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for a permit: by priority, then by key, then by age.
 *
 * <p>This object's monitor is the limiter's one lock. Tickets are decided under it and told outside it.
 */
final class WaitQueue {
    private final LimiterCore core;
    private final List<Tier> tiers =
            Arrays.stream(Priority.values()).map(Tier::new).toList();
    private final NavigableSet<Ticket> byAge = new TreeSet<>(Ticket.OLDEST_FIRST);
    private final RecentGrants recentGrants = new RecentGrants();
    private long issued;
    private volatile int size;

    WaitQueue(LimiterCore core) {
        this.core = core;
    }

    int size() {
        return size;
    }

    Tier tier(Priority priority) {
        return tiers.get(priority.rank());
    }

    /**
     * Queues a call that could not enter at once, if it may wait and there is a place for it.
     *
     * @param untilAdmitted whether the call, once it has a place, keeps it until a permit comes
     */
    Admission join(Priority priority, @Nullable String key, long maxWaitNanos, boolean untilAdmitted) {
        List<Ticket> decided = new ArrayList<>(2);
        Admission admission;
        synchronized (this) {
            long now = core.now();
            advance(now, decided);
            Permit permit = size == 0 ? core.tryEnter(priority, key) : null;
            Rules rules = core.rules();
            int capacity = rules.queueCapacity();
            // A timeout of zero rules out the queue, but not the wait for a lease: no call would ever get one.
            long longest = rules.queueTimeoutNanos() == 0 ? Long.MAX_VALUE : maxWaitNanos;
            boolean hasPlace = size < (long) capacity + core.permitsOnRequest();
            if (permit != null) {
                admission = permit;
            } else if (longest <= 0) {
                admission = core.refuse(capacity == 0 ? Refusal.LIMIT_REACHED : Refusal.QUEUE_TIMEOUT);
            } else if (!hasPlace && (capacity == 0 || !displaceFor(priority, key, decided))) {
                admission = core.refuse(rules.whenFull());
            } else {
                long wait = Math.min(longest, capacity == 0 ? Lease.ROUND_TRIP_NANOS : rules.queueTimeoutNanos());
                Ticket ticket = add(priority, key, now, untilAdmitted ? Ticket.UNTIL_ADMITTED : wait);
                ticket.provisional = hasPlace && size > capacity && !untilAdmitted;
                // A permit that came back before the size was published has woken nobody.
                advance(now, decided);
                admission = requireNonNullElse(ticket.decision(), ticket);
            }
        }
        decided.forEach(Ticket::announce);
        return admission;
    }

    /** Refuses those who had a place only because the fleet's store might have granted more. */
    void dismissProvisional() {
        List<Ticket> decided = new ArrayList<>();
        synchronized (this) {
            Rules rules = core.rules();
            long places = (long) rules.queueCapacity() + core.permitsOnRequest();
            byAge.descendingSet().stream()
                    .filter(ticket -> ticket.provisional)
                    .limit(Math.max(0, size - places))
                    .forEach(decided::add);
            decided.forEach(ticket -> settle(ticket, core.refuse(rules.whenFull())));
        }
        decided.forEach(Ticket::announce);
    }

    /** Admits as many waiters as there is room for, and sheds those that have waited too long. */
    void drain(@Nullable Permit returned) {
        if (size == 0) {
            return;
        }
        List<Ticket> decided = new ArrayList<>(2);
        synchronized (this) {
            if (returned != null && returned.key != null) {
                tier(returned.priority).recount(returned.key);
            }
            advance(core.now(), decided);
        }
        decided.forEach(Ticket::announce);
    }

    /** The limiter has no thread, so where time alone can make room, the waiters' own timers look for it. */
    long nanosLeft(Ticket ticket) {
        long retry = core.rules().policy().retryNanos();
        if (retry != Long.MAX_VALUE) {
            drain(null);
        }
        if (core.calls().mayPark()) {
            core.calls().sweep();
            retry = Math.min(retry, 2 * CallTracker.SWEEP_NANOS);
        }
        synchronized (this) {
            return ticket.decision() == null ? Math.max(0, Math.min(nanosLeft(ticket, core.now()), retry)) : 0;
        }
    }

    void expire(Ticket ticket) {
        synchronized (this) {
            if (ticket.decision() != null) {
                return;
            }
            settle(ticket, core.refuse(Refusal.QUEUE_TIMEOUT));
        }
        ticket.announce();
    }

    void cancel(Ticket ticket) {
        Admission before;
        synchronized (this) {
            before = ticket.decision();
            if (before == null) {
                settle(ticket, Refusal.QUEUE_TIMEOUT);
            } else if (before instanceof Permit) {
                ticket.decide(Refusal.QUEUE_TIMEOUT);
            }
        }
        if (before == null) {
            ticket.announce();
        } else if (before instanceof Permit permit) {
            permit.close();
        }
    }

    private void advance(long now, List<Ticket> decided) {
        while (size > 0) {
            Ticket oldest = byAge.first();
            Ticket ticket = nanosLeft(oldest, now) <= 0 ? oldest : next();
            Admission decision = nanosLeft(ticket, now) <= 0 ? core.refuse(Refusal.QUEUE_TIMEOUT) : grant(ticket);
            if (decision == null) {
                return;
            }
            settle(ticket, decision);
            decided.add(ticket);
        }
    }

    private @Nullable Permit grant(Ticket ticket) {
        Permit permit = core.tryEnter(ticket.lane.priority, ticket.lane.key);
        if (permit != null) {
            recentGrants.onGrant(ticket.lane, permit.policy.limit());
        }
        return permit;
    }

    private Ticket next() {
        int rank = 0;
        while (tiers.get(rank).isEmpty()) {
            rank++;
        }
        Lane lane = tiers.get(rank).neediest();
        return isHurried(lane) ? lane.tickets.last() : lane.tickets.first();
    }

    /** Frees a place, if some waiter has less claim to it than the newcomer. */
    private boolean displaceFor(Priority priority, @Nullable String key, List<Ticket> decided) {
        int rank = tiers.size() - 1;
        while (tiers.get(rank).isEmpty()) {
            rank--;
        }
        Tier lowest = tiers.get(rank);
        Lane lane = lowest.greediest();
        if (rank < priority.rank() || (rank == priority.rank() && lane.demand() <= lowest.demandOf(key) + 1)) {
            return false;
        }
        Ticket lastInLine = isHurried(lane) ? lane.tickets.first() : lane.tickets.last();
        if (lastInLine.maxWaitNanos == Ticket.UNTIL_ADMITTED) {
            return false;
        }
        settle(lastInLine, core.refuse(Refusal.DISPLACED));
        decided.add(lastInLine);
        return true;
    }

    private Ticket add(Priority priority, @Nullable String key, long now, long maxWaitNanos) {
        Tier tier = tier(priority);
        Ticket ticket = new Ticket(this, issued++, tier.laneOf(key, isOverloaded()), now, maxWaitNanos);
        tier.add(ticket);
        byAge.add(ticket);
        size = byAge.size();
        return ticket;
    }

    private void settle(Ticket ticket, Admission decision) {
        tier(ticket.lane.priority).remove(ticket, decision instanceof Permit);
        byAge.remove(ticket);
        size = byAge.size();
        ticket.decide(decision);
    }

    private long nanosLeft(Ticket ticket, long now) {
        long wait = ticket.maxWaitNanos != Ticket.UNTIL_ADMITTED && isHurried(ticket.lane)
                ? Math.min(ticket.maxWaitNanos, core.overloadWaitNanos())
                : ticket.maxWaitNanos;
        return wait - Math.max(0, now - ticket.since);
    }

    /** Whether the lane is served newest first, and waits only briefly. */
    private boolean isHurried(Lane lane) {
        return isOverloaded()
                && !recentGrants.covers(lane)
                && !tier(lane.priority).isOutnumbered(lane);
    }

    private boolean isOverloaded() {
        return core.overloadWaitNanos() != LimitPolicy.NOT_OVERLOADED;
    }
}
