package headgate.perf.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.simulate.SimulationReport.Ranking;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guards the gradient's scores. The seeds are fixed, so a score moves only when the code does. */
class ScoresTest {
    private static final List<Scenario> SCENARIOS = ScenarioFiles.all();
    private static final long SEED = 1001;

    private static Scenario named(String name) {
        return named(name, SCENARIOS);
    }

    private static Scenario named(String name, List<Scenario> among) {
        return among.stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void everyScenarioHasItsOwnNameAndEveryQuickOneExists() {
        assertThat(SCENARIOS).extracting(Scenario::name).doesNotHaveDuplicates().containsAll(Simulator.QUICK_SCENARIOS);
    }

    @ParameterizedTest
    @CsvSource({
        "short-step, 96",
        "short-recovery, 96",
        "short-cold, 96",
        "short-shrink, 94",
        "short-grow, 94",
        "short-slower, 97",
        "tiny, 94",
        "one-worker, 85",
        "thrash, 90",
        "hang, 96",
        "503-when-full, 95",
        "replicas-4, 92",
        "ever-slower, 92",
        "five-times-slower, 92",
        "quickly-slower, 92",
        "token-streams, 92",
        "tokens-and-pings, 92",
        "tokens-grow, 80",
        "tokens-slower, 88",
        "slow-work, 88",
        "late-work-abandoned, 92"
    })
    void theGradientKeepsItsScore(String scenario, double least) {
        assertThat(Contender.GRADIENT.play(named(scenario), SEED).score()).isGreaterThan(least);
    }

    @Test
    void theGradientKeepsItsMedianScoreOnAMixWhereSeedsDifferWidely() {
        double[] scores = LongStream.rangeClosed(1, 7)
                .mapToDouble(
                        seed -> Contender.GRADIENT.play(named("mix-2x"), seed).score())
                .sorted()
                .toArray();
        assertThat(scores[scores.length / 2]).isGreaterThan(90);
    }

    @ParameterizedTest
    @CsvSource({"short-noisy", "start-medium", "start-slow", "start-mix", "quiet-then-busy", "fast-failures", "pauses"})
    void theGradientShedsNothingThatTheServiceCouldTake(String scenario) {
        assertThat(Contender.GRADIENT.play(named(scenario), SEED).shedPercent()).isLessThan(0.1);
    }

    @Test
    void aSmallErraticServiceIsNotShedForQueuesThatChanceMakes() {
        assertThat(Contender.GRADIENT.play(named("small-noisy"), 1).shedPercent())
                .isLessThan(1);
    }

    @Test
    void aReplicaDoesNotTakeTheOthersBacklogForASlowerService() {
        Scenario onset = named("replicas-onset", ScenarioFiles.family("onset"));
        assertThat(Contender.GRADIENT.play(onset, 2).latencyRatio(50)).isLessThan(1.5);
    }

    @Test
    void replicasShareAServiceAndKeepItsLatencyLow() {
        Scenario scenario = named("replicas-settled", ScenarioFiles.family("onset"));
        List<Tally> runs = LongStream.rangeClosed(1, 12)
                .mapToObj(seed -> Contender.GRADIENT.play(scenario, seed))
                .toList();

        assertThat(runs).allSatisfy(run -> assertThat(run.latencyRatio(50)).isLessThan(1.5));
        assertThat(runs.stream()
                        .mapToDouble(ScoresTest::mostOverFewestAdmitted)
                        .average()
                        .orElseThrow())
                .isLessThan(1.6);
    }

    private static double mostOverFewestAdmitted(Tally run) {
        var shares = run.admittedByReplica().summaryStatistics();
        return (double) shares.getMax() / shares.getMin();
    }

    @ParameterizedTest
    @ValueSource(longs = {192, 797, 1296})
    void aBaselineMeasuredTooLowDoesNotHideNewCapacity(long seedWithQuickFirstAnswers) {
        Tally run = Contender.GRADIENT.play(named("short-grow"), seedWithQuickFirstAnswers);
        assertThat(run.goodputPercent()).isGreaterThan(92);
    }

    @ParameterizedTest
    @ValueSource(longs = {5, 13, 33, 47, 59})
    void aFirstBaselineLeavesRoomForAServiceThatGrowsAndSlowsALittle(long seedWithAQuickSearch) {
        Scenario scenario = named("grows-and-slows", ScenarioFiles.family("onset"));
        assertThat(Contender.GRADIENT.play(scenario, seedWithAQuickSearch).goodputPercent())
                .isGreaterThan(92);
    }

    @Test
    void theGradientLeadsItsRivalsAndNoLimitDrowns() {
        Set<String> names = Set.of("short-noisy", "short-cold", "short-shrink", "short-slower");
        List<Contender> rivals =
                List.of(Contender.NONE, Contender.NETFLIX_GRADIENT2, Contender.NETFLIX_AIMD, Contender.GRADIENT);

        List<Ranking> ranking = Simulator.run(
                        names.stream().map(ScoresTest::named).toList(), rivals, List.of(SEED), (_, _, _) -> {})
                .ranking();

        assertThat(ranking.getFirst().limiter()).isEqualTo("gradient");
        assertThat(ranking.getFirst().mean()).isGreaterThan(96);
        assertThat(ranking)
                .filteredOn(row -> row.limiter().equals("none"))
                .singleElement()
                .matches(row -> row.worst() < 5);
    }

    @Test
    void aSeedGivesTheSameRunEachTime() {
        Scenario scenario = named("short-step");
        assertThat(Contender.GRADIENT.play(scenario, SEED).latencyRatio(99))
                .isEqualTo(Contender.GRADIENT.play(scenario, SEED).latencyRatio(99))
                .isNotEqualTo(Contender.GRADIENT.play(scenario, SEED + 1).latencyRatio(99));
    }
}
