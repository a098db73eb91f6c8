package headgate.perf.report;

import headgate.perf.report.Block.Chart;
import headgate.perf.report.Block.Charts;
import headgate.perf.report.Block.Line;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Warning;
import headgate.perf.results.Cores;
import headgate.perf.results.Overhead;
import headgate.perf.results.Rounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Throughput against cores. */
final class CoresSection {
    private CoresSection() {}

    static Section of(Cores cores) {
        List<Cores.Step> steps = cores.steps();
        List<String> names =
                steps.getFirst().proxies().stream().map(Cores.Throughput::name).toList();
        List<Block> summary = new ArrayList<>();
        summary.add(new Table(
                Stream.concat(Stream.of("Requests a second"), steps.stream().map(CoresSection::size))
                        .toList(),
                names.stream().map(name -> row(name, steps)).toList()));
        if (steps.size() == 1) {
            summary.add(
                    new Paragraph("One point shows nothing of scaling. A curve needs a machine with 4 cores or more."));
        }
        cores.flags().forEach(flag -> summary.add(new Warning(flag)));
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Paragraph("1 KiB responses at full load. The generator and the service have the other cores."));
        if (steps.size() > 1) {
            blocks.add(new Charts(List.of(new Chart(
                    "Requests a second",
                    "cores",
                    steps.stream().map(step -> (double) step.cores()).toList(),
                    names.stream().map(name -> line(name, steps)).toList(),
                    Optional.empty()))));
        }
        blocks.addAll(summary);
        return new Section("Cores", "Throughput against cores", blocks, summary);
    }

    static String size(Cores.Step step) {
        return step.cores() == 1 ? "1 core" : step.cores() + " cores";
    }

    private static Row row(String name, List<Cores.Step> steps) {
        return new Row(
                name,
                !name.equals(Overhead.NGINX),
                steps.stream()
                        .map(step -> Figures.bar(perSecond(name, step), ""))
                        .toList());
    }

    private static Line line(String name, List<Cores.Step> steps) {
        return new Line(
                name,
                steps.stream()
                        .map(step -> Optional.of(perSecond(name, step).median()))
                        .toList());
    }

    private static Rounds perSecond(String name, Cores.Step step) {
        return step.proxies().stream()
                .filter(proxy -> proxy.name().equals(name))
                .findFirst()
                .orElseThrow()
                .perSecond();
    }
}
