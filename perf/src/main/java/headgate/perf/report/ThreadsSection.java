package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Heading;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.results.Threads;
import java.util.ArrayList;
import java.util.List;

/** Each experiment's times beside their predictions. */
final class ThreadsSection {
    private ThreadsSection() {}

    static Section of(Threads threads) {
        List<Block> blocks = new ArrayList<>();
        List<Block> summary = new ArrayList<>();
        blocks.add(new Paragraph("Real HTTP calls, with no gateway. By Little's law, a batch takes its number of calls,"
                + " over the number in flight at once, times the length of one."));
        for (Threads.Experiment experiment : threads.experiments()) {
            blocks.add(new Heading(experiment.title()));
            blocks.add(new Paragraph(experiment.lesson()));
            blocks.add(table("", experiment));
            summary.add(table(experiment.title(), experiment));
        }
        return new Section("Threads", "Pools, virtual threads and event loops", blocks, summary);
    }

    private static Table table(String title, Threads.Experiment experiment) {
        return new Table(
                List.of(title, "Measured", "Predicted", "From"),
                experiment.variants().stream()
                        .map(variant -> new Row(
                                variant.name(),
                                false,
                                List.of(
                                        Figures.bar(variant.measuredMillis(), "ms"),
                                        Figures.plain(variant.predictedMillis(), "ms"),
                                        Cell.text(variant.arithmetic()))))
                        .toList());
    }
}
