package headgate.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** Says how two configurations differ, in the file's own keys. */
public final class ConfigChanges {
    private ConfigChanges() {}

    public static List<String> between(Config before, Config after) {
        List<String> changes = new ArrayList<>();
        TreeSet<String> pools = new TreeSet<>(before.pools().keySet());
        pools.addAll(after.pools().keySet());
        for (String pool : pools) {
            if (!Objects.equals(before.pools().get(pool), after.pools().get(pool))) {
                changes.add("pools." + pool);
            }
        }
        if (changes.isEmpty() && !before.equals(after)) {
            changes.add("settings");
        }
        return changes;
    }
}
