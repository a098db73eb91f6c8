package headgate.perf.report;

import headgate.perf.report.Contest.Entry;
import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.Service;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Why a run supports no recommendation: on some engine no policy got answers from the service.
 *
 * @param total whether that was so on every engine, with next to no answer at all
 */
public record Failure(String cause, boolean total) {
    /** Shares of the goodput that was possible. The best policy of a sound run gets nearly all of it. */
    private static final double TOO_LITTLE = 0.25;

    private static final double NEXT_TO_NONE = 0.05;

    static Optional<Failure> of(Results results) {
        return results.service()
                .flatMap(Failure::of)
                .or(() -> results.overload().flatMap(Failure::of));
    }

    private static Optional<Failure> of(Service service) {
        Contest contest = Contest.of(service);
        if (service.trials().stream().allMatch(trial -> trial.goodput().values().getLast() == 0)) {
            return Optional.of(new Failure(
                    "Nothing was answered in the last round, under any policy: the service or the gateways had"
                            + " stopped answering.",
                    true));
        }
        return of(List.of(contest), service.flags());
    }

    private static Optional<Failure> of(Overload overload) {
        return of(overload.scenarios().stream().map(Contest::of).toList(), overload.flags());
    }

    private static Optional<Failure> of(List<Contest> contests, List<String> flags) {
        String why = flags.isEmpty()
                ? " Nearly all requests were refused, failed or timed out."
                : " The run noted: " + String.join("; ", flags) + ".";
        boolean total =
                contests.stream().anyMatch(contest -> best(contest, _ -> true) <= NEXT_TO_NONE * contest.possible());
        return contests.stream().flatMap(Failure::shortfalls).findFirst().map(what -> new Failure(what + why, total));
    }

    private static Stream<String> shortfalls(Contest contest) {
        return contest.entries().stream()
                .map(Entry::engine)
                .distinct()
                .filter(engine -> best(contest, engine::equals) <= TOO_LITTLE * contest.possible())
                .map(engine -> "On %s the best policy answered %s, of a possible %s (%s)."
                        .formatted(
                                engine,
                                Figures.with(
                                        best(contest, engine::equals),
                                        contest.goodput().unit()),
                                Figures.with(
                                        contest.possible(), contest.goodput().unit()),
                                contest.name()));
    }

    private static double best(Contest contest, Predicate<String> engines) {
        return contest.entries().stream()
                .filter(entry -> engines.test(entry.engine()))
                .mapToDouble(entry -> entry.goodput().median())
                .max()
                .orElse(0);
    }
}
