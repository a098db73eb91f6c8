package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Heading;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Overhead.Entrant;
import headgate.perf.results.Overhead.Workload;
import java.util.List;
import java.util.stream.Stream;

/** The overhead of other work than plain responses. */
final class WorkloadBlocks {
    private WorkloadBlocks() {}

    /** With its description, for the page. */
    static List<Block> inFull(Workload workload) {
        return Stream.concat(
                        Stream.of(new Heading(workload.name()), new Paragraph(workload.description())),
                        figures("Proxy", workload))
                .toList();
    }

    static List<Block> inShort(Workload workload) {
        return figures(workload.name(), workload).toList();
    }

    private static Stream<Block> figures(String corner, Workload workload) {
        Table table = new Table(
                List.of(corner, "CPU for each", "A second", "Against " + workload.peer()),
                workload.entrants().stream()
                        .map(entrant -> new Row(
                                entrant.name(),
                                entrant.engine(),
                                List.of(
                                        Figures.bar(entrant.cpuMicros(), "µs"),
                                        Figures.bar(entrant.perSecond(), ""),
                                        againstPeer(entrant, workload))))
                        .toList());
        return Stream.concat(Stream.of(table), Block.warnings(workload.entrants(), Entrant::name, Entrant::flags));
    }

    private static Cell againstPeer(Entrant entrant, Workload workload) {
        return workload.entrants().stream()
                .filter(peer -> peer.name().equals(workload.peer()) && !peer.equals(entrant))
                .map(peer ->
                        Comparison.of(Measure.CPU, entrant.name(), entrant.cpuMicros(), peer.name(), peer.cpuMicros()))
                .flatMap(
                        cpu -> cpu
                                .ratio()
                                .map(ratio -> new Cell(ratio + " times the CPU", cpu.doubt(), Double.NaN, Tone.PLAIN))
                                .stream())
                .findFirst()
                .orElse(Cell.text(Figures.NONE));
    }
}
