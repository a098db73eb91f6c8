package headgate.limits;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/**
 * Where the limiters of a fleet agree on who may use how many permits. Get one from a {@link LeaseStoreProvider} and
 * pass it to {@link Limiter.Builder#store}; only limiters call {@link #renew} and {@link #schedule}.
 */
public interface LeaseStore extends AutoCloseable {
    /** How long a store keeps a lease that is not renewed. */
    Duration LEASE_LIFE = Duration.ofSeconds(6);

    /**
     * What one member of a fleet asks for.
     *
     * @param name the limit's name, the same in all members
     * @param member tells this member from all others, past and present
     * @param limit the limit of the whole fleet
     * @param need the permits that the member has calls for
     * @param want the need plus some to spare, which it gets only where they are plentiful
     * @param using the most that it may have in flight until it hears back; nobody else may be given these
     * @param epoch the epoch of its last grant, or 0
     */
    record Claim(String name, String member, int limit, int need, int want, int using, long epoch) {}

    /**
     * The store's answer.
     *
     * @param permits how many calls the member may have in flight from now on
     * @param members how many members hold or need permits
     * @param contended whether permits are scarce, so that leases should follow demand closely
     * @param epoch changes when the store has lost its data
     * @param recovering whether the store lost its data so lately that it may not know all leases; grants nothing
     */
    record Grant(int permits, int members, boolean contended, long epoch, boolean recovering) {}

    /** Replaces the member's lease in one atomic step. Never blocks; a store that is away fails the result. */
    CompletionStage<Grant> renew(Claim claim);

    /**
     * Runs a short task after a delay, on a thread of the store's.
     *
     * @throws java.util.concurrent.RejectedExecutionException once the store is closed
     */
    void schedule(Runnable task, Duration delay);

    /** Disconnects. Close the limiters that use this store first, so that they give their leases back. */
    @Override
    void close();
}
