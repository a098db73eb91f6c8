package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a server. Both ways walk the list from a rotating start: round-robin takes the first candidate, and
 * least-requests the least busy of several. Where one server is clearly slower, each of its calls counts for that much
 * more.
 *
 * <p>A server that is warming up or failing fast has few requests in flight, so it would win every comparison. It is
 * therefore a candidate only by a draw, which holds it to its weight's part of an even share.
 */
final class Balancer {
    /** Small pools are compared whole. In large ones, more candidates add cost and hardly any evenness. */
    private static final int CANDIDATES = 8;

    /** So many calls in flight at one server show a busy pool. */
    private static final int BUSY = 2;

    private final AtomicInteger turn = new AtomicInteger();
    private final DoubleSupplier random;

    Balancer(DoubleSupplier random) {
        this.random = random;
    }

    @Nullable
    Server choose(List<Server> servers, List<Server> tried, PoolConfig config, long now) {
        int size = servers.size();
        boolean leastRequests = config.balance() == PoolConfig.Balance.LEAST_REQUESTS;
        int wanted = leastRequests ? Math.min(size, CANDIDATES) : 1;
        long slowStart = config.slowStart().toNanos();
        // A shared counter is costly when all cores write it. A busy pool breaks ties at random instead.
        boolean byTurn = size > 1 && !(leastRequests && servers.getFirst().inFlight() >= BUSY);
        int start = byTurn
                ? Math.floorMod(turn.getAndIncrement(), size)
                : (int) (size > 1 ? random.getAsDouble() * size : 0);
        Server best = null;
        Server lostDraw = null;
        Server ejected = null;
        for (int step = 0, found = 0; step < size && found < wanted; step++) {
            Server server = servers.get((start + step) % size);
            if (!server.passesChecks() || tried.contains(server)) {
                continue;
            }
            if (server.isEjected(now)) {
                ejected = sooner(ejected, server, now);
                continue;
            }
            double weight = server.warmth(now, slowStart) * (leastRequests ? server.reliability() : 1);
            if (weight < 1 && random.getAsDouble() >= weight / wanted) {
                lostDraw = sooner(lostDraw, server, now);
                continue;
            }
            if (found++ == 0 && step > 0 && byTurn) {
                // Advance past skipped servers, so that the next one does not also get their traffic.
                turn.addAndGet(step);
            }
            best = sooner(best, server, now);
        }
        // An ejected server may be healthy, so it is used when there is no other.
        return best != null ? best : lostDraw != null ? lostDraw : ejected;
    }

    private static Server sooner(@Nullable Server first, Server second, long now) {
        if (first == null) {
            return second;
        }
        int atFirst = first.inFlight();
        int atSecond = second.inFlight();
        double slower = Speed.ratio(second.speed.nanos(atSecond > 0, now), first.speed.nanos(atFirst > 0, now));
        return (atSecond + 1) * slower < atFirst + 1 ? second : first;
    }
}
