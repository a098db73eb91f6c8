package headgate.core.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes to a message's headers: {@code remove}, then {@code set}, then {@code add}. A value may be a credential. */
public record HeaderRules(Map<String, Secret> set, Map<String, Secret> add, List<String> remove) {
    public static final HeaderRules NONE = new HeaderRules(Map.of(), Map.of(), List.of());

    public HeaderRules {
        set = Collections.unmodifiableMap(new LinkedHashMap<>(set));
        add = Collections.unmodifiableMap(new LinkedHashMap<>(add));
        remove = List.copyOf(remove);
    }
}
