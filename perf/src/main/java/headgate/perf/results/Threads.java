package headgate.perf.results;

import java.util.List;

/** The classic experiments with thread pools, virtual threads and event loops. */
public record Threads(List<Experiment> experiments) {
    /** One piece of work, done in several ways. */
    public record Experiment(String title, String lesson, List<Variant> variants) {}

    /** One way, with the arithmetic behind its prediction. */
    public record Variant(String name, String arithmetic, double predictedMillis, double measuredMillis) {}
}
