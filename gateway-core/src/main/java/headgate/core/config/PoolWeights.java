package headgate.core.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The pools of a route, in the order of the file. Each gets requests in proportion to its weight. */
public record PoolWeights(Map<String, Integer> byName) {
    public static final PoolWeights NONE = new PoolWeights(Map.of());

    public PoolWeights {
        byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
    }

    public static PoolWeights only(String pool) {
        return new PoolWeights(Map.of(pool, 1));
    }

    /** The first pool's name, or empty text if there is none. */
    public String first() {
        return byName.keySet().stream().findFirst().orElse("");
    }

    @Override
    public String toString() {
        return byName.size() == 1 ? first() : byName.toString().replace("=", ": ");
    }
}
