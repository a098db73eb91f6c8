package headgate.perf.report;

import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overhead.Proxy;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Picks an engine. Where the rounds overlap it says so, and keeps the default. */
final class EngineAdvice {
    private static final String DEFAULT = "loom";
    private static final String OTHER = "reactive";
    private static final String SPRING_FILTERS = " Only reactive runs Spring Cloud Gateway filters.";

    private EngineAdvice() {}

    /** By CPU per request, since both engines protect a service alike. */
    static Optional<Advice> from(Overhead overhead) {
        return overhead.proxy(DEFAULT)
                .flatMap(loom -> overhead.proxy(OTHER).map(reactive -> choose(overhead, loom, reactive)));
    }

    /** By goodput and then by latency, under the chosen policy. */
    static Optional<Advice> from(Service service, String policy) {
        return trial(service, DEFAULT, policy)
                .flatMap(loom -> trial(service, OTHER, policy).map(reactive -> choose(loom, reactive)));
    }

    private static Advice choose(Overhead overhead, Proxy loom, Proxy reactive) {
        Optional<Proxy> cheaper = lower(loom, reactive, proxy -> proxy.small().cpuMicros());
        Proxy choice = cheaper.orElse(loom);
        Rounds rival = (choice.equals(loom) ? reactive : loom).small().cpuMicros();
        StringBuilder reason = new StringBuilder(
                cheaper.isPresent()
                        ? "It takes %s less CPU per request."
                                .formatted(Figures.with(
                                        100
                                                - 100
                                                        * choice.small()
                                                                .cpuMicros()
                                                                .over(rival)
                                                                .median(),
                                        "%"))
                        : "No clear difference in CPU per request, so keep the default.");
        lower(loom, reactive, Proxy::memoryMib)
                .ifPresent(proxy -> reason.append(" " + proxy.name() + " uses less memory."));
        lower(loom, reactive, Proxy::startMillis)
                .ifPresent(proxy -> reason.append(" " + proxy.name() + " starts sooner."));
        return new Advice("engine", choice.name(), reason + SPRING_FILTERS, evidence(overhead, loom, reactive));
    }

    private static Advice choose(Service.Trial loom, Service.Trial reactive) {
        Optional<Service.Trial> fewer = lower(loom, reactive, Service.Trial::goodput);
        if (fewer.isPresent()) {
            String more = fewer.get().equals(loom) ? OTHER : DEFAULT;
            return new Advice("engine", more, "It delivered more answers in every round." + SPRING_FILTERS, List.of());
        }
        Optional<Service.Trial> quicker = lower(loom, reactive, Service.Trial::p50Millis);
        String reason = quicker.isPresent()
                ? "It had the lower median latency in every round."
                : "No clear difference in front of this service, so keep the default.";
        return new Advice("engine", quicker.orElse(loom).engine(), reason + SPRING_FILTERS, List.of());
    }

    private static <T> Optional<T> lower(T one, T other, Function<T, Rounds> figure) {
        if (figure.apply(one).isClearlyBelow(figure.apply(other))) {
            return Optional.of(one);
        }
        return figure.apply(other).isClearlyBelow(figure.apply(one)) ? Optional.of(other) : Optional.empty();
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
                                        Figures.bar(proxy.memoryMib().high(), "MiB"),
                                        Figures.bar(proxy.startMillis().median(), "ms"))))
                        .toList());
        return shown.stream().allMatch(proxy -> proxy.flags().isEmpty())
                ? List.of(table)
                : List.of(table, new Block.Paragraph("Some of these figures are flagged: see Overhead."));
    }
}
