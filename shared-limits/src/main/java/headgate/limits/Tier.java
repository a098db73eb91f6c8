package headgate.limits;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one priority, by key. The next permit goes to the waiting key that holds the fewest, which shares
 * permits equally however long each key's calls take.
 *
 * <p>A key is remembered only while it holds a permit or waits, so the limit and the queue's size bound the memory.
 * {@link #hold} and {@link #letGo} are safe from any thread; all else is guarded by the queue's lock.
 */
final class Tier {
    private final Priority priority;
    private final Map<String, Integer> held = new ConcurrentHashMap<>();
    private final Map<@Nullable String, Lane> lanes = new HashMap<>();
    private final NavigableSet<Lane> byHeld =
            new TreeSet<>(Comparator.<Lane>comparingInt(lane -> lane.held).thenComparingLong(lane -> lane.turn));
    private final NavigableSet<Lane> byDemand =
            new TreeSet<>(Comparator.comparingInt(Lane::demand).thenComparingLong(lane -> lane.turn));
    private long turns;

    Tier(Priority priority) {
        this.priority = priority;
    }

    void hold(String key) {
        held.merge(key, 1, Integer::sum);
    }

    void letGo(String key) {
        held.computeIfPresent(key, (unused, permits) -> permits == 1 ? null : permits - 1);
    }

    boolean isEmpty() {
        return lanes.isEmpty();
    }

    int rememberedKeys() {
        return held.size() + lanes.size();
    }

    /** The lane that is served next. */
    Lane neediest() {
        return byHeld.first();
    }

    /** The lane that gives up a place when the queue is full. */
    Lane greediest() {
        return byDemand.last();
    }

    /** Whether another key has far more calls waiting, so that this one's are a burst rather than the overload. */
    boolean isOutnumbered(Lane lane) {
        return lanes.size() > 1 && 2 * lane.tickets.size() < greediest().tickets.size();
    }

    int demandOf(@Nullable String key) {
        Lane lane = lanes.get(key);
        return lane == null ? heldBy(key) : lane.demand();
    }

    /** The key's lane, to which a ticket must then be added. */
    Lane laneOf(@Nullable String key, boolean newestFirst) {
        long turn = ++turns;
        return lanes.computeIfAbsent(key, unused -> new Lane(priority, key, newestFirst ? -turn : turn));
    }

    void add(Ticket ticket) {
        unrank(ticket.lane);
        ticket.lane.tickets.add(ticket);
        rank(ticket.lane);
    }

    /** Takes a ticket out. A lane that was served goes behind its equals. */
    void remove(Ticket ticket, boolean served) {
        Lane lane = ticket.lane;
        unrank(lane);
        lane.tickets.remove(ticket);
        if (served) {
            lane.turn = ++turns;
        }
        if (lane.tickets.isEmpty()) {
            lanes.remove(lane.key);
        } else {
            rank(lane);
        }
    }

    /** Takes note that the key holds another number of permits. */
    void recount(String key) {
        Lane lane = lanes.get(key);
        if (lane != null) {
            unrank(lane);
            rank(lane);
        }
    }

    private void unrank(Lane lane) {
        byHeld.remove(lane);
        byDemand.remove(lane);
    }

    private void rank(Lane lane) {
        lane.held = heldBy(lane.key);
        byHeld.add(lane);
        byDemand.add(lane);
    }

    private int heldBy(@Nullable String key) {
        return key == null ? 0 : held.getOrDefault(key, 0);
    }
}
