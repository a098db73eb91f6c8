package headgate.perf.report;

import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Every engine and policy in front of one service in one state: a scenario of overload, or a user's service.
 *
 * @param goodput the measure of its entries' goodput
 * @param possible the goodput that the service could give
 */
record Contest(String name, Measure goodput, double possible, List<Entry> entries) {
    /** A round with less than this share of its policy's median goodput is a bad one. */
    private static final double BAD_ROUND = 0.85;

    record Entry(String engine, String policy, Rounds goodput, Rounds p50Millis) {}

    static Contest of(Overload.Scenario scenario) {
        return new Contest(
                scenario.name(),
                Measure.SHARE,
                100,
                scenario.runs().stream()
                        .map(run -> new Entry(run.engine(), run.policy(), run.goodputPercent(), run.p50Millis()))
                        .toList());
    }

    static Contest of(Service service) {
        return new Contest(
                "your service",
                Measure.RATE,
                Rounds.of(service.ramp(), Service.Step::goodput).high(),
                service.trials().stream()
                        .map(trial -> new Entry(trial.engine(), trial.policy(), trial.goodput(), trial.p50Millis()))
                        .toList());
    }

    static boolean hasBadRound(Rounds goodput) {
        return goodput.low() < BAD_ROUND * goodput.median();
    }

    List<String> policies() {
        return entries.stream().map(Entry::policy).distinct().toList();
    }

    /** One policy's rounds on both engines. */
    Rounds pooled(String policy, Function<Entry, Rounds> figure) {
        return under(policy).map(figure).reduce(new Rounds(List.of()), Rounds::and);
    }

    /** loom against reactive, where both ran. */
    Optional<Comparison> engines(String policy, Measure measure, Function<Entry, Rounds> figure) {
        return entry(EngineAdvice.LOOM, policy)
                .flatMap(loom -> entry(EngineAdvice.REACTIVE, policy)
                        .map(reactive -> EngineAdvice.compare(measure, figure.apply(loom), figure.apply(reactive))));
    }

    /** What pooling a policy's rounds hides: its worst round, and gaps between the engines. */
    Stream<String> caveats(String policy) {
        Rounds all = pooled(policy, Entry::goodput);
        Optional<String> badRound = under(policy)
                .min(Comparator.comparingDouble(entry -> entry.goodput().low()))
                .filter(_ -> hasBadRound(all))
                .map(entry -> "%s had a bad round on %s (%s): %s, against its median of %s."
                        .formatted(
                                policy,
                                entry.engine(),
                                name,
                                Figures.with(all.low(), goodput.unit()),
                                Figures.with(all.median(), goodput.unit())));
        Optional<String> answers = engines(policy, goodput, Entry::goodput)
                .filter(Comparison::mediansDiffer)
                .map(gap -> gap("answers", policy, gap));
        Optional<String> latency = engines(policy, Measure.TIME, Entry::p50Millis)
                .filter(Comparison::mediansDiffer)
                .map(gap -> gap("median latency", policy, gap));
        return Stream.of(badRound, answers, latency).flatMap(Optional::stream);
    }

    private String gap(String figure, String policy, Comparison gap) {
        return "The engines differed in %s with %s (%s): %s%s."
                .formatted(figure, policy, name, gap.figures(), gap.doubt().isEmpty() ? "" : "; " + gap.doubt());
    }

    private Optional<Entry> entry(String engine, String policy) {
        return under(policy).filter(entry -> entry.engine().equals(engine)).findFirst();
    }

    private Stream<Entry> under(String policy) {
        return entries.stream().filter(entry -> entry.policy().equals(policy));
    }
}
