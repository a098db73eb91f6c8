package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Paragraph;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.report.Block.Warning;
import headgate.perf.report.Comparison.Finding;
import headgate.perf.results.Cores;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.Rounds;
import headgate.perf.results.Scale;
import headgate.perf.results.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reactive or virtual threads: every figure that both engines have, and who is ahead in it by how much. */
final class AnswerSection {
    private record Work(String name, Comparison engines) {}

    private AnswerSection() {}

    /** Absent unless both engines were measured. */
    static Optional<Section> of(Results results) {
        List<Work> works = Stream.of(
                        results.service().stream().flatMap(AnswerSection::works),
                        results.overhead().stream().flatMap(AnswerSection::works),
                        results.cores().stream().flatMap(AnswerSection::works),
                        results.scale().stream().flatMap(AnswerSection::works),
                        results.overload().stream().flatMap(AnswerSection::works))
                .flatMap(Function.identity())
                .toList();
        if (works.isEmpty()) {
            return Optional.empty();
        }
        List<Block> blocks = new ArrayList<>();
        sentences(works).forEach(sentence -> blocks.add(new Paragraph(sentence)));
        if (flags(results).anyMatch(flag -> flag.endsWith(Overhead.STILL_WARMING_UP))) {
            blocks.add(new Warning(EngineAdvice.COLD));
        }
        if (flags(results).anyMatch(flag -> !flag.endsWith(Overhead.STILL_WARMING_UP))) {
            blocks.add(new Warning("Some of these figures are flagged in their suite's section."));
        }
        blocks.add(new Table(
                List.of("Work", "loom (virtual threads)", "reactive", "Ahead"),
                works.stream().map(AnswerSection::row).toList()));
        return Optional.of(new Section("Answer", "Reactive or virtual threads?", blocks, blocks));
    }

    private static List<String> sentences(List<Work> works) {
        List<String> sentences = new ArrayList<>();
        lead(works, EngineAdvice.REACTIVE).ifPresent(list -> sentences.add("Reactive is ahead in " + list + "."));
        lead(works, EngineAdvice.LOOM).ifPresent(list -> sentences.add("Virtual threads are ahead in " + list + "."));
        if (sentences.isEmpty()) {
            sentences.add("This run shows neither clearly ahead in any work.");
        }
        Map<Finding, Long> counts = works.stream()
                .collect(Collectors.groupingBy(work -> work.engines().finding(), Collectors.counting()));
        List<String> rest = Stream.of(Finding.LEVEL, Finding.NOISY, Finding.TOO_FEW)
                .filter(counts::containsKey)
                .map(finding ->
                        "%s: %d of %d figures.".formatted(finding.capitalised(), counts.get(finding), works.size()))
                .toList();
        if (!rest.isEmpty()) {
            sentences.add(String.join(" ", rest));
        }
        return sentences;
    }

    private static Optional<String> lead(List<Work> works, String engine) {
        List<String> won = works.stream()
                .filter(work -> work.engines().finding() == Finding.CLEAR)
                .filter(work -> work.engines().better().name().equals(engine))
                .map(work -> work.name() + " (by " + work.engines().factor() + ")")
                .toList();
        return won.isEmpty() ? Optional.empty() : Optional.of(Figures.list(won));
    }

    private static Row row(Work work) {
        Comparison engines = work.engines();
        String lead = engines.better().name() + ", by " + engines.factor();
        Cell ahead = engines.finding() == Finding.CLEAR
                ? Cell.text(lead).toned(Tone.GOOD)
                : new Cell(engines.doubt(), engines.mediansDiffer() ? "leans to " + lead : "", Double.NaN, Tone.PLAIN);
        String unit = engines.measure().unit();
        return new Row(
                work.name(),
                false,
                List.of(
                        Figures.plain(engines.first().rounds(), unit),
                        Figures.plain(engines.second().rounds(), unit),
                        ahead));
    }

    private static Stream<Work> works(Service service) {
        Contest contest = Contest.of(service);
        return contest.policies().stream()
                .flatMap(policy -> Stream.concat(
                        answers("your service's answers with " + policy, contest, policy),
                        contest.engines(policy, Measure.TIME, Contest.Entry::p50Millis).stream()
                                .map(engines -> new Work("your service's latency with " + policy, engines))));
    }

    private static Stream<Work> works(Overload overload) {
        return overload.scenarios().stream()
                .map(Contest::of)
                .flatMap(contest ->
                        answers("the gradient's answers in a " + contest.name(), contest, PolicyAdvice.GRADIENT));
    }

    private static Stream<Work> answers(String name, Contest contest, String policy) {
        return contest.engines(policy, contest.goodput(), Contest.Entry::goodput).stream()
                .map(engines -> new Work(name, engines));
    }

    private static Stream<Work> works(Overhead overhead) {
        Engines<Overhead.Proxy> proxies = new Engines<>(overhead.proxies(), Overhead.Proxy::name);
        return Stream.of(
                        proxies.in(
                                "CPU for 1 KiB responses",
                                Measure.CPU,
                                proxy -> proxy.small().cpuMicros()),
                        proxies.in(
                                "CPU for 1 MiB responses",
                                Measure.CPU,
                                proxy -> proxy.large().cpuMicros()),
                        overhead.workloads().orElse(List.of()).stream()
                                .flatMap(workload -> new Engines<>(workload.entrants(), Overhead.Entrant::name)
                                        .in("CPU for " + workload.name(), Measure.CPU, Overhead.Entrant::cpuMicros)),
                        proxies.in("memory at full load", Measure.MEMORY, Overhead.Proxy::memoryMib),
                        proxies.in("start time", Measure.TIME, Overhead.Proxy::startMillis))
                .flatMap(Function.identity());
    }

    private static Stream<Work> works(Cores cores) {
        Cores.Step most = cores.steps().getLast();
        return new Engines<>(most.proxies(), Cores.Throughput::name)
                .in("throughput on " + CoresSection.size(most), Measure.RATE, Cores.Throughput::perSecond);
    }

    private static Stream<Work> works(Scale scale) {
        Engines<Scale.Engine> engines = new Engines<>(scale.engines(), Scale.Engine::name);
        if (scale.engines().stream().anyMatch(engine -> engine.steps().getLast().failed() > 0)) {
            return Stream.empty(); // An engine that lost requests did not carry the same load.
        }
        return scale.engines().stream().limit(1).flatMap(any -> {
            String load = " with " + Figures.number(any.steps().getLast().inFlight()) + " slow requests in flight";
            return Stream.concat(
                    engines.in(
                            "memory" + load,
                            Measure.MEMORY,
                            engine -> new Rounds(engine.steps().getLast().memoryMib().stream()
                                    .toList())),
                    engines.in(
                            "added p99" + load,
                            Measure.TIME,
                            engine ->
                                    new Rounds(List.of(engine.steps().getLast().addedP99Millis()))));
        });
    }

    private static Stream<String> flags(Results results) {
        return Stream.of(
                        results.service().stream().map(Service::flags),
                        results.overload().stream().map(Overload::flags),
                        results.scale().stream().map(Scale::flags),
                        results.cores().stream().map(Cores::flags),
                        results.overhead().stream()
                                .flatMap(overhead -> overhead.workloads().orElse(List.of()).stream())
                                .flatMap(workload -> workload.entrants().stream())
                                .filter(Overhead.Entrant::engine)
                                .map(Overhead.Entrant::flags),
                        results.overhead().stream()
                                .flatMap(overhead -> overhead.proxies().stream())
                                .filter(Overhead.Proxy::engine)
                                .map(Overhead.Proxy::flags))
                .flatMap(Function.identity())
                .flatMap(List::stream);
    }

    /** Some results by name, which may include the two engines'. */
    private record Engines<T>(List<T> results, Function<T, String> name) {
        /** Empty unless both engines have the figure. */
        Stream<Work> in(String work, Measure measure, Function<T, Rounds> figure) {
            return rounds(EngineAdvice.LOOM, figure)
                    .flatMap(loom -> rounds(EngineAdvice.REACTIVE, figure)
                            .map(reactive -> new Work(work, EngineAdvice.compare(measure, loom, reactive))));
        }

        private Stream<Rounds> rounds(String engine, Function<T, Rounds> figure) {
            return results.stream()
                    .filter(result -> name.apply(result).equals(engine))
                    .map(figure)
                    .filter(rounds -> !rounds.values().isEmpty());
        }
    }
}
