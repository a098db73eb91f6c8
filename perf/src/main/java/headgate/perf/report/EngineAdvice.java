package headgate.perf.report;

import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Comparison.Finding;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overhead.Proxy;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Picks an engine: the default where they are level, and none where the rounds cannot tell. */
final class EngineAdvice {
    static final String LOOM = "loom";
    static final String REACTIVE = "reactive";
    static final String COLD = "An engine was still warming up, so its cost, and even which engine is ahead, may differ"
            + " once it is warm.";
    private static final String FRAMEWORKS =
            " Only reactive runs Spring Cloud Gateway's filters, and only loom Undertow's handlers.";

    private EngineAdvice() {}

    static Optional<Advice> from(Overhead overhead) {
        return overhead.proxy(LOOM)
                .flatMap(loom -> overhead.proxy(REACTIVE).map(reactive -> choose(overhead, loom, reactive)));
    }

    /** By goodput and, where that is level, by latency, under the chosen policy. */
    static Optional<Advice> from(Service service, String policy) {
        return trial(service, LOOM, policy)
                .flatMap(loom -> trial(service, REACTIVE, policy).map(reactive -> choose(loom, reactive)));
    }

    private static Advice choose(Overhead overhead, Proxy loom, Proxy reactive) {
        Comparison cpu =
                compare(Measure.CPU, loom.small().cpuMicros(), reactive.small().cpuMicros());
        boolean cold =
                Stream.of(loom, reactive).anyMatch(engine -> engine.flags().contains(Overhead.STILL_WARMING_UP));
        return advice(cpu, "CPU per request", cold ? List.of(COLD) : List.of(), evidence(overhead, loom, reactive));
    }

    private static Advice choose(Service.Trial loom, Service.Trial reactive) {
        Comparison answers = compare(Measure.RATE, loom.goodput(), reactive.goodput());
        return answers.finding() == Finding.LEVEL
                ? advice(
                        compare(Measure.TIME, loom.p50Millis(), reactive.p50Millis()),
                        "median latency, at equal answers",
                        List.of(),
                        List.of())
                : advice(answers, "answers with " + loom.policy(), List.of(), List.of());
    }

    static Comparison compare(Measure measure, Rounds loom, Rounds reactive) {
        return Comparison.of(measure, LOOM, loom, REACTIVE, reactive);
    }

    private static Advice advice(Comparison comparison, String figure, List<String> caveats, List<Block> evidence) {
        Finding finding = comparison.finding();
        String figures = " in " + figure + ": " + comparison.figures() + ".";
        String reason = switch (finding) {
            case CLEAR -> "It is ahead by " + comparison.factor() + figures;
            case LEVEL -> "The engines are level" + figures + " Keep the default.";
            case NOISY, TOO_FEW -> finding.capitalised() + figures + " " + Verdict.REPEAT;
        };
        Optional<String> choice = Optional.of(comparison.better().name()).filter(_ -> finding.isSettled());
        return new Advice("engine", choice, reason + FRAMEWORKS, caveats, evidence);
    }

    private static Optional<Service.Trial> trial(Service service, String engine, String policy) {
        return service.trials().stream()
                .filter(trial -> trial.engine().equals(engine) && trial.policy().equals(policy))
                .findFirst();
    }

    private static List<Block> evidence(Overhead overhead, Proxy loom, Proxy reactive) {
        List<Proxy> shown = new ArrayList<>(List.of(loom, reactive));
        overhead.proxy(Overhead.NGINX).ifPresent(shown::add);
        overhead.proxy(Overhead.STOCK_SPRING).ifPresent(shown::add);
        Table table = new Table(
                List.of("Lower is better", "CPU per request", "Memory", "Start"),
                shown.stream()
                        .map(proxy -> new Row(
                                proxy.name(),
                                proxy.engine(),
                                List.of(
                                        Figures.bar(proxy.small().cpuMicros(), "µs"),
                                        Figures.bar(proxy.memoryMib().median(), "MiB"),
                                        Figures.bar(proxy.startMillis().median(), "ms"))))
                        .toList());
        return shown.stream().allMatch(proxy -> proxy.flags().isEmpty())
                ? List.of(table)
                : List.of(table, new Block.Paragraph("Some of these figures are flagged: see Overhead."));
    }
}
