package headgate.limits;

import java.util.Arrays;

/**
 * Tells the lanes that are keeping up from those that cause an overload, so that only the second kind has its wait
 * cut short. Otherwise a burst of critical calls, or of a quiet key's, would be shed a moment before its turn.
 *
 * <p>The queue serves the most deserving lane first. So a grant to a key that already holds n permits shows that n
 * are to be had by any key of that priority, and any number by a higher priority. Guarded by the queue's lock.
 */
final class RecentGrants {
    /**
     * The last {@code limit} to {@code 2 x limit} grants are remembered, and at least this many, to smooth out chance.
     */
    private static final int MIN_ROUND = 32;

    private final int[] thisRound = new int[Priority.values().length];
    private final int[] lastRound = new int[thisRound.length];
    private int grants;

    void onGrant(Lane lane, int limit) {
        if (++grants > Math.max(limit, MIN_ROUND)) {
            System.arraycopy(thisRound, 0, lastRound, 0, thisRound.length);
            Arrays.fill(thisRound, 0);
            grants = 0;
        }
        int rank = lane.priority.rank();
        Arrays.fill(thisRound, 0, rank, Integer.MAX_VALUE);
        thisRound[rank] = Math.max(thisRound[rank], lane.held);
    }

    boolean covers(Lane lane) {
        int rank = lane.priority.rank();
        return lane.demand() <= Math.max(thisRound[rank], lastRound[rank]);
    }
}
