package headgate.perf.report;

import java.util.List;
import java.util.Optional;

/**
 * One choice of the verdict.
 *
 * @param key the YAML key that it sets
 * @param choice absent where the rounds cannot tell
 * @param caveats what the medians behind the choice do not show
 * @param blocks the evidence
 */
record Advice(String key, Optional<String> choice, String reason, List<String> caveats, List<Block> blocks) {
    static final String NO_CHOICE = "undecided";
}
