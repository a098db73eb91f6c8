package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Chart;
import headgate.perf.report.Block.Charts;
import headgate.perf.report.Block.Line;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Warning;
import headgate.perf.results.Scale;
import headgate.perf.results.Scale.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Memory, threads and latency as slow requests pile up. */
final class ScaleSection {
    private ScaleSection() {}

    static Section of(Scale scale) {
        List<Block> summary = new ArrayList<>(List.of(table(scale)));
        scale.flags().forEach(flag -> summary.add(new Warning(flag)));
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Paragraph("The service holds each request for %s, and the gateway has no limit. Threads are the"
                        .formatted(Figures.with(scale.workMillis(), "ms"))
                + " operating system's."));
        blocks.add(new Charts(List.of(
                chart("Memory, MiB", scale, Step::memoryMib),
                chart("Threads", scale, step -> step.threads().map(Integer::doubleValue)),
                chart("Added p99, ms", scale, step -> Optional.of(step.addedP99Millis())))));
        blocks.addAll(summary);
        return new Section("Scale", "Thousands of slow requests at once", blocks, summary);
    }

    private static Chart chart(String title, Scale scale, Function<Step, Optional<Double>> y) {
        return new Chart(
                title,
                "in flight",
                scale.engines().stream()
                        .limit(1)
                        .flatMap(engine -> engine.steps().stream())
                        .map(step -> (double) step.inFlight())
                        .toList(),
                scale.engines().stream()
                        .map(engine -> new Line(
                                engine.name(), engine.steps().stream().map(y).toList()))
                        .toList(),
                Optional.empty());
    }

    private static Table table(Scale scale) {
        return new Table(
                List.of("In flight", "Reached", "Memory", "Threads", "Added p50", "Added p99", "Failed"),
                scale.engines().stream()
                        .flatMap(engine -> engine.steps().stream()
                                .map(step -> new Row(
                                        engine.name() + ", " + Figures.number(step.inFlight()), false, cells(step))))
                        .toList());
    }

    private static List<Cell> cells(Step step) {
        return List.of(
                Figures.count(step.reached()),
                Figures.bar(step.memoryMib().orElse(Double.NaN), "MiB"),
                step.threads().map(Figures::count).orElse(Cell.text(Figures.NONE)),
                Figures.bar(step.addedP50Millis(), "ms"),
                Figures.bar(step.addedP99Millis(), "ms"),
                Figures.count(step.failed()));
    }
}
