package headgate.core.metrics;

import headgate.core.observe.GatewayStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each pool's last ten minutes, so that a dashboard opened after an alert shows what led to it. */
final class History {
    static final int MAX_SAMPLES_A_POOL = 600;

    /** Many pools share this, and so each keeps less. */
    static final int MAX_SAMPLES = 20_000;

    private Map<String, Deque<Sample>> pools = new HashMap<>();

    /** Adds a sample to each pool of {@code status}, and forgets all other pools. */
    synchronized void add(long epochMillis, double seconds, GatewayStatus status, Map<String, Activity> activity) {
        int kept = Math.clamp(MAX_SAMPLES / Math.max(1, status.pools().size()), 1, MAX_SAMPLES_A_POOL);
        Map<String, Deque<Sample>> next = new HashMap<>();
        for (GatewayStatus.Pool pool : status.pools()) {
            Deque<Sample> samples = pools.get(pool.name());
            if (samples == null) {
                samples = new ArrayDeque<>();
            }
            Activity recent = activity.getOrDefault(pool.name(), Activity.NONE);
            samples.add(new Sample(
                    epochMillis,
                    seconds,
                    pool.limit(),
                    recent.counts(),
                    recent.latency().meanMillis(),
                    recent.duration().meanMillis(),
                    recent.queueWait().meanMillis(),
                    status.ownDelay().nanos() / 1e6,
                    recent.refusingRoutes()));
            while (samples.size() > kept) {
                samples.remove();
            }
            next.put(pool.name(), samples);
        }
        pools = next;
    }

    synchronized void rename(Renames renames) {
        renames.pools().forEach((name, former) -> {
            Deque<Sample> samples = pools.get(former);
            if (samples != null) {
                pools.put(name, new ArrayDeque<>(samples));
            }
        });
    }

    /** At most {@code count} of a pool's newest samples, oldest first. */
    synchronized List<Sample> last(String pool, int count) {
        Deque<Sample> samples = pools.get(pool);
        return samples == null
                ? List.of()
                : samples.reversed().stream().limit(count).toList().reversed();
    }
}
