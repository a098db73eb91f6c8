package headgate.core.call;

import headgate.core.observe.GatewayStatus.RefusedKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a limit refused most, by the method of Misra and Gries. A count is never too high, and is too low by at
 * most one in {@code KEPT + 1} of all refusals, so invented keys cannot hide a key that is refused often.
 */
public final class MostRefused {
    static final int KEPT = 128;
    private static final int SHOWN = 5;

    private final Map<String, Long> counts = new HashMap<>();

    /** A limit without {@code fair-by} has no keys, and gives null. */
    void add(@Nullable String key) {
        if (key == null) {
            return;
        }
        synchronized (this) {
            counts.merge(key, 1L, Long::sum);
            if (counts.size() > KEPT) {
                counts.replaceAll((_, count) -> count - 1);
                counts.values().removeIf(count -> count == 0);
            }
        }
    }

    public synchronized List<RefusedKey> top() {
        return counts.entrySet().stream()
                .map(entry -> new RefusedKey(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(RefusedKey::refused).reversed().thenComparing(RefusedKey::key))
                .limit(SHOWN)
                .toList();
    }
}
