package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Heading;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overhead.Cost;
import headgate.perf.results.Overhead.Percentile;
import headgate.perf.results.Overhead.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each proxy costs. */
final class OverheadSection {
    private OverheadSection() {}

    static Section of(Overhead overhead) {
        List<Block> blocks = new ArrayList<>();
        List<Block> summary = new ArrayList<>();
        blocks.add(new Paragraph("Each proxy, sized for one core, in front of a service that answers at once. "
                + (overhead.pinned() ? "It had that core to itself. " : "Cores could not be set aside here. ")
                + "One core cannot show whether threads wait for each other; the cores suite does. "
                + "Figures are medians, with the lowest and highest round in small type."));
        if (!overhead.proxies().isEmpty()) {
            blocks.addAll(plainResponses(overhead));
            summary.add(smallTable(overhead));
            summary.addAll(ratios(overhead, Proxy::small));
            summary.add(largeTable(overhead, "1 MiB responses"));
            summary.addAll(ratios(overhead, Proxy::large));
        }
        blocks.addAll(notes(overhead));
        summary.addAll(notes(overhead));
        for (Overhead.Workload workload : overhead.workloads().orElse(List.of())) {
            blocks.addAll(WorkloadBlocks.inFull(workload));
            summary.addAll(WorkloadBlocks.inShort(workload));
        }
        return new Section("Overhead", "What a request costs", blocks, summary);
    }

    private static List<Block> plainResponses(Overhead overhead) {
        Overhead.Direct direct = overhead.direct();
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Heading("1 KiB responses at full load"));
        blocks.add(smallTable(overhead));
        blocks.add(new Paragraph(
                "Direct, with no proxy: " + Figures.with(direct.smallPerSecond().median(), "a second.")));
        blocks.addAll(ratios(overhead, Proxy::small));
        blocks.add(new Heading("Latency added at " + Figures.number(overhead.latencyRate()) + " requests a second"));
        blocks.add(table(
                overhead,
                "Proxy",
                direct.latency().stream().map(OverheadSection::name).toList(),
                proxy -> proxy.added().stream().map(OverheadSection::cell).toList()));
        blocks.add(new Paragraph(direct.latency().stream()
                .map(at -> name(at) + " " + Figures.with(at.millis(), "ms"))
                .collect(Collectors.joining(", ", "Percentiles are of all rounds' requests together. Direct: ", "."))));
        blocks.add(new Heading("1 MiB responses at full load"));
        blocks.add(largeTable(overhead, "Proxy"));
        blocks.add(
                new Paragraph("Direct: " + Figures.with(direct.largePerSecond().median(), "a second.")));
        blocks.addAll(ratios(overhead, Proxy::large));
        blocks.add(new Paragraph(overhead.proxies().stream()
                .map(proxy -> (proxy.name() + " " + proxy.version()).strip())
                .collect(Collectors.joining(", ", "Measured: ", "."))));
        return blocks;
    }

    private static Table smallTable(Overhead overhead) {
        return table(
                overhead,
                "Proxy",
                List.of("CPU per request", "Requests a second", "Allocated", "Memory", "Start"),
                proxy -> concat(
                        cost(proxy.small()),
                        List.of(Figures.bar(proxy.memoryMib(), "MiB"), Figures.bar(proxy.startMillis(), "ms"))));
    }

    private static Table largeTable(Overhead overhead, String corner) {
        return table(
                overhead,
                corner,
                List.of("CPU per request", "Requests a second", "Allocated"),
                proxy -> cost(proxy.large()));
    }

    /** One sentence for each engine that has a peer. */
    private static List<Block> ratios(Overhead overhead, Function<Proxy, Cost> size) {
        List<Block> sentences = new ArrayList<>();
        for (Proxy engine : overhead.proxies().stream().filter(Proxy::engine).toList()) {
            List<String> parts = Stream.of(Overhead.NGINX, Overhead.STOCK_SPRING)
                    .flatMap(peer -> overhead.proxy(peer).stream())
                    .flatMap(peer -> cpuRatio(Comparison.of(
                                    Measure.CPU,
                                    engine.name(),
                                    size.apply(engine).cpuMicros(),
                                    peer.name(),
                                    size.apply(peer).cpuMicros()))
                            .stream())
                    .toList();
            if (!parts.isEmpty()) {
                sentences.add(new Paragraph(engine.name() + " takes " + String.join("; ", parts) + "."));
            }
        }
        return sentences;
    }

    private static Optional<String> cpuRatio(Comparison cpu) {
        return cpu.ratio()
                .map(ratio -> ratio + " times the CPU of " + cpu.second().name()
                        + (cpu.doubt().isEmpty() ? "" : " (" + cpu.doubt() + ")"));
    }

    private static List<Block> notes(Overhead overhead) {
        Stream<Block> flags = Block.warnings(overhead.proxies(), Proxy::name, Proxy::flags);
        return Stream.concat(flags, overhead.notRun().stream().map(reason -> new Paragraph("Not run: " + reason)))
                .toList();
    }

    private static Table table(
            Overhead overhead, String corner, List<String> columns, Function<Proxy, List<Cell>> cells) {
        return new Table(
                concat(List.of(corner), columns),
                overhead.proxies().stream()
                        .sorted(Comparator.comparingDouble(
                                proxy -> proxy.small().cpuMicros().median()))
                        .map(proxy -> new Row(proxy.name(), proxy.engine(), cells.apply(proxy)))
                        .toList());
    }

    private static List<Cell> cost(Cost cost) {
        return List.of(
                Figures.bar(cost.cpuMicros(), "µs"),
                Figures.bar(cost.perSecond(), ""),
                Figures.bar(cost.allocatedBytes().map(bytes -> bytes / 1024.0).orElse(Double.NaN), "KiB"));
    }

    private static Cell cell(Percentile at) {
        return new Cell(Figures.with(at.millis(), "ms"), Figures.spread(at.rounds(), "ms"), at.millis(), Tone.PLAIN);
    }

    private static String name(Percentile at) {
        return "p" + Double.toString(at.percentile()).replaceFirst("\\.0$", "");
    }

    private static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }
}
