package headgate.core.gateway;

import java.util.List;

/** A reload is all or nothing. */
public sealed interface ReloadResult {
    record Applied(long generation, List<String> changes) implements ReloadResult {}

    /** The file is bad, or changes a key that needs a restart. The running configuration stays. */
    record Rejected(List<String> errors) implements ReloadResult {}
}
