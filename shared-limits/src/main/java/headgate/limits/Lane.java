package headgate.limits;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The waiters of one key at one priority, oldest first. Guarded by the queue's lock. */
final class Lane {
    final Priority priority;
    final @Nullable String key;
    final NavigableSet<Ticket> tickets = new TreeSet<>(Ticket.OLDEST_FIRST);
    /** Permits that the key held when the lane was last ranked. */
    int held;
    /** Orders lanes that hold equally many permits: the lowest goes first. No two lanes have the same. */
    long turn;

    Lane(Priority priority, @Nullable String key, long turn) {
        this.priority = priority;
        this.key = key;
        this.turn = turn;
    }

    /** The permits that the key would hold if all its waiters were admitted. */
    int demand() {
        return held + tickets.size();
    }
}
