package headgate.perf.report;

import headgate.perf.report.Block.Cell;
import headgate.perf.report.Block.Row;
import headgate.perf.report.Block.Table;
import headgate.perf.report.Block.Tone;
import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.text.ListFormat;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Picks a policy: by goodput, then by latency, and the gradient in a tie, since it needs no number. */
final class PolicyAdvice {
    private static final String GRADIENT = "gradient";

    /** Gaps smaller than these are not worth a choice, however steady. */
    private static final double GOODPUT_MARGIN = 1.05;

    private static final double LATENCY_MARGIN = 1.25;

    private PolicyAdvice() {}

    /** One policy's figures, over both engines and all rounds. */
    record Candidate(String policy, Rounds goodput, Rounds latency) {}

    /** Each policy is judged by its worst scenario, since nobody knows which one will come. */
    static Optional<Advice> from(Overload overload) {
        List<String> policies = overload.scenarios().stream()
                .flatMap(scenario -> scenario.runs().stream())
                .map(Overload.Run::policy)
                .distinct()
                .toList();
        List<Candidate> candidates = policies.stream()
                .map(policy -> new Candidate(
                        policy,
                        worst(overload, scenario -> pooled(scenario, policy, Overload.Run::goodputPercent), -1),
                        worst(overload, scenario -> slowdown(scenario, policy), 1)))
                .toList();
        List<Block> evidence = List.of(
                new Table(
                        Stream.concat(
                                        Stream.of(""),
                                        overload.scenarios().stream().map(Overload.Scenario::name))
                                .toList(),
                        policies.stream().map(policy -> row(overload, policy)).toList()),
                new Block.Paragraph("Answers in time, out of the most that the service could give, with their median"
                        + " latency. The fixed limits suit the service as it was before the change."));
        return choose(candidates, " in its worst scenario", "%", evidence)
                .map(advice -> advice.doubtedIf(!overload.flags().isEmpty()));
    }

    static Optional<Advice> from(Service service) {
        List<Candidate> candidates = service.trials().stream()
                .map(Service.Trial::policy)
                .distinct()
                .map(policy -> new Candidate(
                        policy,
                        pooled(service, policy, Service.Trial::goodput),
                        pooled(service, policy, Service.Trial::p50Millis)))
                .toList();
        if (service.saturation().isEmpty()) {
            String reason = "The service kept up with the cap of " + Figures.number(service.maxRate())
                    + " requests a second, so there is no number for a fixed limit. Raise --max-rate to find one.";
            return Optional.of(new Advice("policy", GRADIENT, reason, List.of()));
        }
        return choose(candidates, "", "a second", List.of())
                .map(advice -> advice.doubtedIf(!service.flags().isEmpty()));
    }

    static Optional<Advice> choose(List<Candidate> all, String where, String unit, List<Block> evidence) {
        List<Candidate> full = all.stream()
                .filter(one -> all.stream().noneMatch(other -> below(one.goodput, other.goodput, GOODPUT_MARGIN)))
                .toList();
        List<Candidate> best = full.stream()
                .filter(one -> full.stream().noneMatch(other -> below(other.latency, one.latency, LATENCY_MARGIN)))
                .toList();
        return best.stream()
                .max(Comparator.comparing((Candidate one) -> one.policy.equals(GRADIENT))
                        .thenComparingDouble(one -> one.goodput.median()))
                .map(choice -> {
                    String reason = reason(choice, all, full, best, where, unit);
                    return new Advice("policy", choice.policy, reason, evidence);
                });
    }

    private static String reason(
            Candidate choice,
            List<Candidate> all,
            List<Candidate> full,
            List<Candidate> best,
            String where,
            String unit) {
        String ranking;
        if (best.size() > 1) {
            ranking = "No clear difference between " + names(best) + ".";
        } else if (full.size() > 1) {
            ranking = "Of " + names(full) + ", which answered about as much, it was the quickest.";
        } else {
            double next = all.stream()
                    .filter(other -> !other.equals(choice))
                    .mapToDouble(other -> other.goodput.median())
                    .max()
                    .orElse(Double.NaN);
            ranking = "It answered %s%s, and the next best %s."
                    .formatted(Figures.with(choice.goodput.median(), unit), where, Figures.with(next, unit));
        }
        return ranking
                + (choice.policy.equals(GRADIENT)
                        ? " The gradient finds the limit by itself, so it needs no number."
                        : " A fixed limit has to be set again when the service changes.");
    }

    /** By more than the margin, and with no overlap between the rounds. */
    private static boolean below(Rounds lower, Rounds higher, double margin) {
        return lower.high() < higher.low() && lower.median() * margin < higher.median();
    }

    private static String names(List<Candidate> candidates) {
        return ListFormat.getInstance(Locale.UK, ListFormat.Type.STANDARD, ListFormat.Style.FULL)
                .format(candidates.stream().map(Candidate::policy).toList());
    }

    private static Row row(Overload overload, String policy) {
        return new Row(
                policy,
                false,
                overload.scenarios().stream()
                        .map(scenario -> cell(scenario, policy))
                        .toList());
    }

    private static Cell cell(Overload.Scenario scenario, String policy) {
        double goodput = pooled(scenario, policy, Overload.Run::goodputPercent).median();
        double millis = pooled(scenario, policy, Overload.Run::p50Millis).median();
        Tone tone =
                goodput < 70 ? Tone.POOR : goodput < 90 || millis > 2 * scenario.workMillis() ? Tone.FAIR : Tone.GOOD;
        return new Cell(Figures.with(goodput, "%"), Figures.with(millis, "ms"), Double.NaN, tone);
    }

    /** The scenario whose figure is furthest in the bad {@code direction}. */
    private static Rounds worst(Overload overload, Function<Overload.Scenario, Rounds> figure, int direction) {
        ToDoubleFunction<Rounds> badness = rounds -> direction * rounds.median();
        return overload.scenarios().stream()
                .map(figure)
                .max(Comparator.comparingDouble(badness))
                .orElseThrow();
    }

    private static Rounds slowdown(Overload.Scenario scenario, String policy) {
        return Rounds.of(
                pooled(scenario, policy, Overload.Run::p50Millis).values(), p50 -> p50 / scenario.workMillis());
    }

    private static Rounds pooled(Overload.Scenario scenario, String policy, Function<Overload.Run, Rounds> figure) {
        return together(scenario.runs().stream()
                .filter(run -> run.policy().equals(policy))
                .map(figure));
    }

    private static Rounds pooled(Service service, String policy, Function<Service.Trial, Rounds> figure) {
        return together(service.trials().stream()
                .filter(trial -> trial.policy().equals(policy))
                .map(figure));
    }

    private static Rounds together(Stream<Rounds> parts) {
        return new Rounds(parts.flatMap(rounds -> rounds.values().stream()).toList());
    }
}
