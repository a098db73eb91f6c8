package headgate.perf.simulate;

import headgate.perf.simulate.SimulationReport.Ranking;
import headgate.perf.simulate.SimulationReport.Row;
import headgate.perf.simulate.SimulationReport.ScenarioResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Plays the scenarios to every limiter, on fake time and with no sockets. */
public final class Simulator {
    /** One scenario or two of each family, and among them the gradient's weakest. */
    static final Set<String> QUICK_SCENARIOS = Set.of(
            "short-noisy",
            "start-medium",
            "start-slow",
            "step-2x",
            "tiny",
            "one-worker",
            "mix-2x",
            "shards-2x",
            "thrash",
            "capacity-half",
            "three-times-slower",
            "pauses",
            "503-when-full",
            "replicas-4",
            "short-cold",
            "short-slower");

    private static final List<Long> SEEDS = List.of(1001L);

    private Simulator() {}

    /** How much is played. */
    public enum Effort {
        /** A few scenarios of each kind. */
        QUICK,
        /** Every scenario. */
        FULL
    }

    /** Hears of each scenario as it ends. */
    public interface Progress {
        /** {@code finished} of {@code total} scenarios are done, the last being the one named. */
        void done(int finished, int total, String scenario);
    }

    /**
     * Runs the simulation.
     *
     * @throws CancellationException if the thread is interrupted
     */
    public static SimulationReport run(Effort effort, Progress progress) {
        List<Scenario> scenarios = ScenarioFiles.all().stream()
                .filter(scenario -> effort == Effort.FULL || QUICK_SCENARIOS.contains(scenario.name()))
                .toList();
        return run(scenarios, List.of(Contender.values()), SEEDS, progress);
    }

    static SimulationReport run(
            List<Scenario> scenarios, List<Contender> contenders, List<Long> seeds, Progress progress) {
        List<ScenarioResult> results = new ArrayList<>();
        for (Scenario scenario : scenarios) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("The simulation was interrupted");
            }
            List<Row> rows = contenders.parallelStream()
                    .map(contender -> row(scenario, contender, seeds))
                    .toList();
            results.add(new ScenarioResult(scenario.name(), scenario.family(), scenario.description(), rows));
            progress.done(results.size(), scenarios.size(), scenario.name());
        }
        List<Ranking> ranking = IntStream.range(0, contenders.size())
                .mapToObj(column -> ranking(
                        contenders.get(column),
                        scenarios,
                        results.stream().map(each -> each.rows().get(column)).toList()))
                .sorted(Comparator.comparingDouble(Ranking::mean).reversed())
                .toList();
        return new SimulationReport(seeds, ranking, List.copyOf(results));
    }

    private static Row row(Scenario scenario, Contender contender, List<Long> seeds) {
        List<Tally> runs =
                seeds.stream().map(seed -> contender.play(scenario, seed)).toList();
        return new Row(
                contender.label(),
                mean(runs, Tally::score),
                mean(runs, Tally::goodputPercent),
                mean(runs, run -> run.latencyRatio(50)),
                mean(runs, run -> run.latencyRatio(99)),
                mean(runs, Tally::shedPercent));
    }

    private static Ranking ranking(Contender contender, List<Scenario> scenarios, List<Row> rows) {
        int worst = 0;
        double healthyShed = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).score() < rows.get(worst).score()) {
                worst = i;
            }
            if (scenarios.get(i).isHealthy()) {
                healthyShed = Math.max(healthyShed, rows.get(i).shedPercent());
            }
        }
        return new Ranking(
                contender.label(),
                contender.description,
                contender.adaptive,
                mean(rows, Row::score),
                rows.get(worst).score(),
                scenarios.get(worst).name(),
                (int) rows.stream().filter(row -> row.score() >= 90).count(),
                healthyShed);
    }

    private static <T> double mean(List<T> values, ToDoubleFunction<T> figure) {
        return values.stream().mapToDouble(figure).average().orElseThrow();
    }
}
