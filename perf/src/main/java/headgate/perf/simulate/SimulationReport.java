package headgate.perf.simulate;

import java.util.List;
import java.util.Locale;

/**
 * The outcome of a simulation. Scores run from 0 to 100.
 *
 * @param ranking best first
 */
public record SimulationReport(List<Long> seeds, List<Ranking> ranking, List<ScenarioResult> scenarios) {

    /** One limiter over all scenarios. */
    public record Ranking(
            String limiter,
            String description,
            boolean adaptive,
            double mean,
            double worst,
            String worstScenario,
            int scoresOver90,
            double worstHealthyShedPercent) {}

    /** One scenario, with a row for each limiter. */
    public record ScenarioResult(String name, String family, String description, List<Row> rows) {}

    /** One limiter in one scenario, averaged over the seeds. The latency ratios are to an idle service's. */
    public record Row(
            String limiter,
            double score,
            double goodputPercent,
            double p50Ratio,
            double p99Ratio,
            double shedPercent) {}

    /** The ranking, for a terminal. */
    public String table() {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "%-18s %5s %5s  %-22s %10s %13s%n",
                "limiter",
                "mean",
                "worst",
                "in",
                "90 or more",
                "healthy shed"));
        for (Ranking row : ranking) {
            table.append(String.format(
                    Locale.ROOT,
                    "%-18s %5.1f %5.1f  %-22s %7d/%d %12.2f%%%n",
                    row.limiter(),
                    row.mean(),
                    row.worst(),
                    row.worstScenario(),
                    row.scoresOver90(),
                    scenarios.size(),
                    row.worstHealthyShedPercent()));
        }
        return table.toString();
    }
}
