package headgate.perf.results;

import java.util.List;

/** The simulator's scores, from 0 to 100, each a mean over {@code seeds} seeds. The best limiter comes first. */
public record Simulation(int seeds, List<Limiter> limiters) {
    /** One limiter, over all scenarios. */
    public record Limiter(
            String name,
            String description,
            double mean,
            double worst,
            double worstHealthyShedPercent,
            List<Score> scores) {}

    /** One scenario's score. */
    public record Score(String scenario, double score) {}
}
