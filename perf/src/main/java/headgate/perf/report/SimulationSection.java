package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Folded;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Simulation;
import headgate.perf.results.Simulation.Limiter;
import headgate.perf.results.Simulation.Score;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The ranking of limiters in the simulator, and every score behind it. */
final class SimulationSection {
    private SimulationSection() {}

    static Section of(Simulation simulation) {
        List<String> scenarios = simulation.limiters().stream()
                .flatMap(limiter -> limiter.scores().stream())
                .map(Score::scenario)
                .distinct()
                .toList();
        Paragraph intro =
                new Paragraph(("The real limiters on fake time, with no sockets: %d scenarios, %d seed%s each."
                                + " A score of 100 means all the goodput that was possible, with little added latency.")
                        .formatted(scenarios.size(), simulation.seeds(), simulation.seeds() == 1 ? "" : "s"));
        Table ranking = new Table(
                List.of("Limiter", "Mean score", "Worst score", "Most healthy load shed"),
                simulation.limiters().stream().map(SimulationSection::rank).toList());
        Table key = new Table(
                List.of("Limiter", "What it is"),
                simulation.limiters().stream()
                        .map(limiter -> new Row(limiter.name(), false, List.of(Cell.text(limiter.description()))))
                        .toList());
        return new Section(
                "Simulate",
                "The policies against other limiters",
                List.of(
                        intro,
                        ranking,
                        new Folded("What each limiter is", key),
                        new Folded("Every score", scores(simulation, scenarios))),
                List.of(ranking));
    }

    private static Row rank(Limiter limiter) {
        return new Row(
                limiter.name(),
                limiter.name().equals("gradient"),
                List.of(
                        score(limiter.mean()),
                        score(limiter.worst()),
                        Figures.bar(limiter.worstHealthyShedPercent(), "%")));
    }

    private static Cell score(double score) {
        return new Cell(
                Double.isFinite(score) ? String.format(Locale.ROOT, "%.1f", score) : Figures.NONE,
                "",
                score,
                Tone.PLAIN);
    }

    private static Table scores(Simulation simulation, List<String> scenarios) {
        return new Table(
                Stream.concat(
                                Stream.of("Scenario"),
                                simulation.limiters().stream().map(Limiter::name))
                        .toList(),
                scenarios.stream()
                        .map(scenario -> new Row(
                                scenario,
                                false,
                                simulation.limiters().stream()
                                        .map(limiter -> cell(limiter, scenario))
                                        .toList()))
                        .toList());
    }

    private static Cell cell(Limiter limiter, String scenario) {
        return limiter.scores().stream()
                .filter(score -> score.scenario().equals(scenario))
                .map(score -> Figures.count(Math.round(score.score()))
                        .toned(score.score() >= 90 ? Tone.GOOD : score.score() >= 60 ? Tone.FAIR : Tone.POOR))
                .findFirst()
                .orElse(Cell.text(Figures.NONE));
    }
}
