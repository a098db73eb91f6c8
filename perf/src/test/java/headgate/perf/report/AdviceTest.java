package headgate.perf.report;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.report.PolicyAdvice.Candidate;
import headgate.perf.results.Overhead;
import headgate.perf.results.Rounds;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AdviceTest {
    @Test
    void theEngineThatIsCheaperInEveryRoundWins() {
        Advice advice = engine(rounds(40, 44, 42), rounds(30, 33, 31.5));

        assertThat(advice.choice()).isEqualTo("reactive");
        assertThat(advice.reason()).startsWith("It takes 25% less CPU");
    }

    @Test
    void roundsThatOverlapShowNoClearDifference() {
        Advice advice = engine(rounds(40, 44, 42), rounds(30, 41, 31));

        assertThat(advice.choice()).isEqualTo("loom");
        assertThat(advice.reason()).startsWith("No clear difference");
    }

    @Test
    void oneRoundProvesNothing() {
        assertThat(engine(rounds(40), rounds(10)).reason()).startsWith("No clear difference");
    }

    @Test
    void aFixedLimitThatAnswersMoreBeatsTheGradient() {
        Advice advice = policy(
                new Candidate("bulkhead", rounds(98, 99), rounds(3, 3)),
                new Candidate("gradient", rounds(70, 80), rounds(1, 1)));

        assertThat(advice.choice()).isEqualTo("bulkhead");
        assertThat(advice.reason()).contains("99%", "next best 75%");
    }

    @Test
    void latencyDecidesBetweenEqualGoodputs() {
        Advice advice = policy(
                new Candidate("none", rounds(5, 6), rounds(0.5, 0.5)),
                new Candidate("bulkhead", rounds(96, 97), rounds(1, 1.1)),
                new Candidate("semaphore", rounds(99, 100), rounds(7, 7.1)));

        assertThat(advice.choice()).isEqualTo("bulkhead");
        assertThat(advice.reason()).startsWith("Of bulkhead and semaphore");
    }

    @Test
    void aTieIsCalledOneAndGoesToThePolicyThatNeedsNoNumber() {
        Advice advice = policy(
                new Candidate("bulkhead", rounds(98, 99), rounds(1.2, 1.3)),
                new Candidate("gradient", rounds(96, 97), rounds(1.3, 1.4)));

        assertThat(advice.choice()).isEqualTo("gradient");
        assertThat(advice.reason()).startsWith("No clear difference between bulkhead and gradient.");
    }

    private static Advice policy(Candidate... candidates) {
        return PolicyAdvice.choose(List.of(candidates), "", "%", List.of()).orElseThrow();
    }

    private static Advice engine(Rounds loom, Rounds reactive) {
        Overhead.Direct direct = new Overhead.Direct(rounds(), rounds(), List.of());
        return EngineAdvice.from(new Overhead(
                        true, 1000, direct, List.of(proxy("loom", loom), proxy("reactive", reactive)), List.of()))
                .orElseThrow();
    }

    private static Overhead.Proxy proxy(String name, Rounds cpuMicros) {
        Overhead.Cost cost = new Overhead.Cost(rounds(), cpuMicros, Optional.empty());
        return new Overhead.Proxy(name, "", true, rounds(), rounds(), cost, cost, List.of(), List.of());
    }

    private static Rounds rounds(double... values) {
        return new Rounds(Arrays.stream(values).boxed().toList());
    }
}
