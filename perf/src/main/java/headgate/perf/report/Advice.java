package headgate.perf.report;

import java.util.List;

/**
 * One choice of the verdict.
 *
 * @param key the YAML key that it sets
 * @param blocks the evidence
 */
record Advice(String key, String choice, String reason, List<Block> blocks) {
    Advice doubtedIf(boolean flagged) {
        return flagged
                ? new Advice(key, choice, reason + " The run was flagged, so repeat it on an idle machine.", blocks)
                : this;
    }
}
