package headgate.perf.report;

import headgate.perf.report.Comparison.Finding;
import headgate.perf.report.Contest.Entry;
import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.results.Service;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Picks a policy by its medians: goodput, then latency. Among equals it takes one with no bad round, and then the
 * gradient, which needs no number. The reason says how far the rounds bear that out against each other policy.
 */
final class PolicyAdvice {
    static final String GRADIENT = "gradient";

    private final Measure goodput;
    private final Measure latency;
    private final List<Candidate> all;

    /** One policy's figures, over both engines and all rounds. */
    private record Candidate(String policy, Rounds goodput, Rounds latency) {}

    private PolicyAdvice(Measure goodput, Measure latency, List<Candidate> all) {
        this.goodput = goodput;
        this.latency = latency;
        this.all = all;
    }

    /** Each policy is judged by its worst scenario, since nobody knows which one will come. */
    static Advice from(Overload overload) {
        List<Contest> contests = overload.scenarios().stream().map(Contest::of).toList();
        Comparator<Rounds> byMedian = Comparator.comparingDouble(Rounds::median);
        List<Candidate> candidates = contests.getFirst().policies().stream()
                .map(policy -> new Candidate(
                        policy,
                        contests.stream()
                                .map(contest -> contest.pooled(policy, Entry::goodput))
                                .min(byMedian)
                                .orElseThrow(),
                        overload.scenarios().stream()
                                .map(scenario -> slowdown(scenario, policy))
                                .max(byMedian)
                                .orElseThrow()))
                .toList();
        return new PolicyAdvice(Measure.SHARE, Measure.SLOWDOWN, candidates)
                .advise(
                        "Each policy is judged by its worst scenario.",
                        contests,
                        overload.flags(),
                        OverloadSection.overview(overload));
    }

    static Advice from(Service service) {
        Contest contest = Contest.of(service);
        if (service.saturation().isEmpty()) {
            String reason = "The service kept up with the cap of " + Figures.number(service.maxRate())
                    + " requests a second, so there is no number for a fixed limit. Raise --max-rate to find one.";
            return new Advice(
                    "policy",
                    Optional.of(GRADIENT),
                    reason,
                    caveats(GRADIENT, List.of(contest), service.flags()),
                    List.of());
        }
        List<Candidate> candidates = contest.policies().stream()
                .map(policy -> new Candidate(
                        policy, contest.pooled(policy, Entry::goodput), contest.pooled(policy, Entry::p50Millis)))
                .toList();
        return new PolicyAdvice(Measure.RATE, Measure.TIME, candidates)
                .advise("The engines' rounds count together.", List.of(contest), service.flags(), List.of());
    }

    private Advice advise(String method, List<Contest> contests, List<String> flags, List<Block> evidence) {
        Candidate choice = choose();
        List<Comparison> comparisons = all.stream()
                .filter(rival -> !rival.equals(choice))
                .map(rival -> deciding(choice, rival))
                .sorted(Comparator.comparing(comparison -> comparison.finding().isSettled()))
                .toList();
        List<String> sentences =
                new ArrayList<>(comparisons.stream().map(this::sentence).toList());
        sentences.add(method);
        sentences.add(
                choice.policy().equals(GRADIENT)
                        ? "The gradient finds the limit by itself, so it needs no number."
                        : "A fixed limit has to be set again when the service changes.");
        if (!comparisons.stream().allMatch(comparison -> comparison.finding().isSettled())) {
            sentences.add(Verdict.REPEAT);
        }
        return new Advice(
                "policy",
                Optional.of(choice.policy()),
                String.join(" ", sentences),
                caveats(choice.policy(), contests, flags),
                evidence);
    }

    private Candidate choose() {
        List<Candidate> fullest = all.stream()
                .filter(one -> all.stream().noneMatch(other -> goodput.favours(other.goodput(), one.goodput())))
                .toList();
        return fullest.stream()
                .filter(one -> fullest.stream().noneMatch(other -> latency.favours(other.latency(), one.latency())))
                .max(Comparator.comparing((Candidate one) -> !Contest.hasBadRound(one.goodput()))
                        .thenComparing(one -> one.policy().equals(GRADIENT))
                        .thenComparingDouble(one -> one.goodput().median()))
                .orElseThrow();
    }

    /** Latency decides only where the medians of goodput do not, and a tie needs both to be level. */
    private Comparison deciding(Candidate choice, Candidate rival) {
        Comparison answers = Comparison.of(goodput, choice.policy(), choice.goodput(), rival.policy(), rival.goodput());
        Comparison speed = Comparison.of(latency, choice.policy(), choice.latency(), rival.policy(), rival.latency());
        boolean byLatency = !answers.mediansDiffer()
                && (speed.mediansDiffer() || (answers.finding() == Finding.LEVEL && speed.finding() != Finding.LEVEL));
        return byLatency ? speed : answers;
    }

    private String sentence(Comparison comparison) {
        String rival = comparison.second().name();
        String figures =
                (comparison.measure().equals(goodput) ? " in answers: " : " in latency: ") + comparison.figures() + ".";
        boolean ahead = comparison.better().equals(comparison.first());
        return switch (comparison.finding()) {
            case CLEAR -> (ahead ? "It is ahead of " : "It is behind ") + rival + figures;
            case LEVEL -> "It is level with " + rival + ".";
            case NOISY, TOO_FEW -> comparison.finding().capitalised() + " it from " + rival + figures;
        };
    }

    /** The gradient's are given even where it lost, since it is the default. */
    private static List<String> caveats(String choice, List<Contest> contests, List<String> flags) {
        return Stream.concat(
                        Stream.of(choice, GRADIENT)
                                .distinct()
                                .flatMap(policy -> contests.stream().flatMap(contest -> contest.caveats(policy))),
                        flags.stream().map(flag -> "The run was flagged: " + flag + "."))
                .toList();
    }

    private static Rounds slowdown(Overload.Scenario scenario, String policy) {
        return Rounds.of(
                Contest.of(scenario).pooled(policy, Entry::p50Millis).values(), p50 -> p50 / scenario.workMillis());
    }
}
