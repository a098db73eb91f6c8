package headgate.limits.internal.calls;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The kinds of call that a limiter has met. A kind leaves only by going unused, so new ones never push it out: once the
 * table is full they share one entry. Not thread-safe.
 */
final class Kinds {
    static final int MAX_KINDS = 256;

    private static final long UNUSED_NANOS = Duration.ofMinutes(10).toNanos();
    /** No name has this template in practice, and one that did would only share the entry. */
    private static final long OVERFLOW = 0;

    private final Templates templates = new Templates();
    private final Map<Long, Kind> byTemplate = new HashMap<>();
    private long cleanedAt;

    Kinds(long now) {
        cleanedAt = now;
    }

    Kind of(String name, long now) {
        if (now - cleanedAt > UNUSED_NANOS) {
            cleanedAt = now;
            templates.forgetUnused();
            byTemplate.values().removeIf(kind -> now - kind.usedAt > UNUSED_NANOS);
        }
        long template = templates.of(name);
        Kind kind = byTemplate.get(template);
        if (kind == null) {
            kind = byTemplate.computeIfAbsent(
                    byTemplate.size() < MAX_KINDS ? template : OVERFLOW, key -> new Kind(now));
        }
        kind.usedAt = now;
        return kind;
    }

    Collection<Kind> all() {
        return byTemplate.values();
    }
}
