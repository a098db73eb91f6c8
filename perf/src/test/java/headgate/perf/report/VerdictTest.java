package headgate.perf.report;

import static headgate.perf.report.MadeUp.overhead;
import static headgate.perf.report.MadeUp.overload;
import static headgate.perf.report.MadeUp.proxy;
import static headgate.perf.report.MadeUp.rounds;
import static headgate.perf.report.MadeUp.run;
import static headgate.perf.report.MadeUp.scenario;
import static headgate.perf.report.MadeUp.service;
import static headgate.perf.report.MadeUp.trial;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.results.Overhead;
import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.Rounds;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Rounds FULL = rounds(79, 80, 80);

    @Test
    void theEngineThatIsCheaperInEveryRoundWins() {
        assertThat(engines(rounds(40, 44, 42), rounds(30, 33, 31)))
                .contains("engine: reactive. It is ahead by 1.35 times in CPU per request: loom 42.0 us (40.0-44.0),"
                        + " reactive 31.0 us (30.0-33.0).");
    }

    @Test
    void onlySteadyRoundsShowATie() {
        assertThat(engines(rounds(40, 41, 42), rounds(39, 40, 42))).contains("engine: loom. The engines are level");
        assertThat(engines(rounds(20, 41, 80), rounds(25, 40, 70))).contains("engine: undecided. Too noisy to tell");
    }

    @Test
    void oneRoundProvesNeitherAGapNorATie() {
        assertThat(engines(rounds(40), rounds(10))).contains("engine: undecided. Too few rounds to tell");
        assertThat(engines(rounds(40), rounds(40))).contains("engine: undecided. Too few rounds to tell");
    }

    @Test
    void aWideGapBetweenNoisyEnginesIsNoTieAndNamesNoEngine() {
        Results results = service(
                trial("loom", "gradient", rounds(9, 23, 40), 50),
                trial("reactive", "gradient", rounds(20, 66, 70), 50));

        assertThat(text(results))
                .contains("Too noisy to tell in answers with gradient: loom 23 a second (9.0-40), reactive 66 a second")
                .doesNotContain("level in");
        assertThat(Verdict.of(results).yaml().orElseThrow()).doesNotContain("engine");
    }

    @Test
    void aWideGapBetweenNoisyPoliciesIsNoTie() {
        assertThat(text(service(
                        trial("loom", "bulkhead", rounds(20, 36, 38), 50),
                        trial("loom", "gradient", rounds(10, 13, 40), 50))))
                .contains("policy: bulkhead. Too noisy to tell it from gradient in answers: bulkhead 36 a second"
                        + " (20-38), gradient 13 a second (10-40).");
    }

    @Test
    void aFixedLimitThatAnswersMoreBeatsTheGradient() {
        assertThat(text(service(
                        trial("loom", "bulkhead", FULL, 150), trial("loom", "gradient", rounds(60, 62, 64), 50))))
                .contains("policy: bulkhead. It is ahead of gradient in answers", "max-concurrent: 6");
    }

    @Test
    void latencyDecidesBetweenEqualGoodputs() {
        assertThat(text(service(trial("loom", "bulkhead", FULL, 70), trial("loom", "semaphore", FULL, 550))))
                .contains("policy: bulkhead. It is ahead of semaphore in latency: bulkhead 70 ms");
    }

    @Test
    void aTieIsCalledOneAndGoesToThePolicyThatNeedsNoNumber() {
        assertThat(text(service(
                        trial("loom", "bulkhead", FULL, 60), trial("loom", "gradient", rounds(77, 78, 79), 66))))
                .contains("policy: gradient. It is level with bulkhead.")
                .doesNotContain("bad round", "longer run");
    }

    @Test
    void aBadRoundIsNamedAndLosesTheTie() {
        assertThat(text(service(
                        trial("loom", "bulkhead", FULL, 60),
                        trial("loom", "gradient", FULL, 60),
                        trial("reactive", "bulkhead", FULL, 60),
                        trial("reactive", "gradient", rounds(44, 80, 78), 60))))
                .contains("policy: bulkhead.", "gradient had a bad round on reactive (your service): 44 a second")
                .doesNotContain("level with");
    }

    @Test
    void aGapBetweenTheEnginesIsNamedInAnyScenario() {
        assertThat(text(overload(
                        List.of(),
                        scenario(
                                "spike",
                                run("loom", "gradient", rounds(70, 70)),
                                run("reactive", "gradient", rounds(70, 70))),
                        scenario(
                                "drop",
                                run("loom", "gradient", rounds(80, 82)),
                                run("reactive", "gradient", rounds(98, 100))))))
                .contains(
                        "The engines differed in answers with gradient (drop): loom 81% (80-82), reactive 99% (98-100).")
                .doesNotContain("(spike)");
    }

    @Test
    void aPolicyIsJudgedByItsWorstScenario() {
        assertThat(text(overload(
                        List.of(),
                        scenario(
                                "spike",
                                run("loom", "bulkhead", rounds(100, 100)),
                                run("loom", "gradient", rounds(90, 90))),
                        scenario(
                                "shift",
                                run("loom", "bulkhead", rounds(52, 52)),
                                run("loom", "gradient", rounds(99, 99))))))
                .contains("policy: gradient. It is ahead of bulkhead in answers: gradient 90% (90-90), bulkhead 52%");
    }

    @Test
    void aRunInWhichEveryPolicyScoresNothingGetsItsCauseAndNoFile() {
        Report report = new Report(overload(
                List.of("the machine could not carry the load"),
                scenario("spike", run("loom", "bulkhead", rounds(0, 0)), run("loom", "gradient", rounds(0, 0)))));

        assertThat(report.failure().orElseThrow().total()).isTrue();
        assertThat(report.text())
                .contains("No recommendation. On loom the best policy answered 0%", "could not carry the load")
                .doesNotContain("policy:", "pools:");
    }

    @Test
    void anEngineOnWhichNoPolicyWorksFailsTheRun() {
        Report report = new Report(overload(
                List.of(),
                scenario("spike", run("loom", "gradient", rounds(99)), run("reactive", "gradient", rounds(12)))));

        assertThat(report.failure().orElseThrow().cause()).startsWith("On reactive the best policy answered 12%");
    }

    @Test
    void aServiceThatWasGoneByTheLastRoundGetsNoFile() {
        assertThat(text(service(
                        trial("loom", "bulkhead", rounds(80, 80, 0), 60),
                        trial("loom", "gradient", rounds(80, 79, 0), 60))))
                .contains("No recommendation. Nothing was answered in the last round")
                .doesNotContain("pools:");
    }

    @Test
    void theFileHasOnlyWhatWasMeasured() {
        assertThat(Verdict.of(service(trial("loom", "gradient", FULL, 60), trial("reactive", "gradient", FULL, 60)))
                        .yaml())
                .contains("""
                        engine: loom
                        pools:
                          app:
                            servers: ['http://127.0.0.1:9000']
                            limit: {policy: gradient}""");
    }

    @Test
    void aRatioIsThatOfTheMediansInItsTable() {
        // Round by round, the median ratio would be 1.55.
        Rounds loom = rounds(29.4, 25, 38, 28, 34);
        Rounds nginx = rounds(19, 24, 22.4, 18, 21.6);

        assertThat(text(overhead(proxy("loom", loom, loom), proxy("nginx", nginx, nginx))))
                .contains("29.4 us (25.0-38.0)", "21.6 us (18.0-24.0)", "loom takes 1.36 times the CPU of nginx.");
    }

    @Test
    void theReportOpensWithWhichEngineIsAheadInWhichWork() {
        assertThat(text(overhead(
                                proxy("loom", rounds(29, 30, 31), rounds(490, 500, 510)),
                                proxy("reactive", rounds(19, 20, 21), rounds(590, 600, 610))))
                        .strip()
                        .lines())
                .startsWith(
                        "Answer: Reactive or virtual threads?",
                        "  Reactive is ahead in CPU for 1 KiB responses (by 1.50 times).",
                        "  Virtual threads are ahead in CPU for 1 MiB responses (by 1.20 times).",
                        "  Level: 2 of 4 figures.");
    }

    @Test
    void noisyRoundsOrOneEngineGiveNoAnswer() {
        assertThat(engines(rounds(20, 60, 70), rounds(25, 30, 65)))
                .contains("neither clearly ahead", "too noisy to tell (leans to reactive, by 2.00 times)");
        assertThat(text(overhead(proxy("loom", FULL, FULL)))).doesNotContain("Answer");
    }

    @Test
    void aWorkloadIsGivenAgainstItsPeerAndInTheAnswer() {
        Overhead.Workload tls = new Overhead.Workload(
                "TLS",
                "",
                "nginx",
                List.of(
                        new Overhead.Entrant("loom", true, FULL, rounds(59, 60, 61), List.of()),
                        new Overhead.Entrant(
                                "reactive", true, FULL, rounds(30, 48, 50), List.of(Overhead.STILL_WARMING_UP)),
                        new Overhead.Entrant("nginx", false, FULL, rounds(39, 40, 41), List.of())));

        assertThat(text(overhead(Optional.of(List.of(tls)))))
                .contains(
                        "Reactive is ahead in CPU for TLS (by 1.25 times).",
                        "1.50 times the CPU\n",
                        "1.20 times the CPU (too noisy to tell)",
                        "! reactive: still warming up",
                        "! An engine was still warming up");
    }

    @Test
    void aRivalIsShownButNeverRecommended() {
        Overload.Rival nginx = new Overload.Rival(14, List.of(10, 14), run("nginx", "fixed", rounds(99, 99)));
        Overload.Scenario spike = new Overload.Scenario(
                "spike", "", 100, List.of(run("loom", "gradient", rounds(80, 80))), Optional.of(List.of(nginx)));

        assertThat(text(overload(List.of(), spike))).contains("nginx, best limit  99% (100 ms)", "policy: gradient.");
    }

    private static String engines(Rounds loom, Rounds reactive) {
        return text(overhead(proxy("loom", loom, loom), proxy("reactive", reactive, reactive)));
    }

    private static String text(Results results) {
        return new Report(results).text();
    }
}
