package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.results.Overhead;
import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.results.Threads;
import headgate.perf.rig.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tiny runs of the suites that need no engine. The cli's tests run the others. */
class SuitesTest {
    private static final WorkloadRounds NO_TIME = new WorkloadRounds(List.of(), 1, Duration.ZERO, Duration.ZERO);

    private final Lab lab = new Lab();
    private final Bench bench = new Bench(
            lab, new Progress(new PrintWriter(Writer.nullWriter()), Duration.ZERO, () -> 0), "undertow"::equals);

    SuitesTest() throws IOException {}

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void overheadMeasuresABaselineAndLeavesNoProcess() throws Exception {
        Overhead overhead = new OverheadSuite(Duration.ZERO, 1, 2, Duration.ofMillis(50), NO_TIME).run(bench);

        assertThat(overhead.notRun()).isEmpty();
        Overhead.Proxy undertow = overhead.proxy("undertow").orElseThrow();
        assertThat(undertow.version()).startsWith("2.");
        assertThat(undertow.small().perSecond().values()).hasSize(2);
        assertThat(undertow.memoryMib().low()).isGreaterThan(10);
        assertThat(undertow.small().allocatedBytes().orElseThrow()).isPositive();
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    void aBaselineIsEitherMeasuredOrListedAsNotRun() throws Exception {
        Overhead overhead = new OverheadSuite(Duration.ZERO, 1, 1, Duration.ofMillis(10), NO_TIME)
                .run(new Bench(lab, bench.progress(), "traefik"::equals));

        assertThat(Stream.concat(overhead.proxies().stream().map(Overhead.Proxy::name), overhead.notRun().stream()))
                .singleElement()
                .isIn("traefik", "traefik is not on the PATH");
    }

    @Test
    void coresDoubleUpToHalfTheMachine() {
        assertThat(CoresSuite.of(false, 1).steps()).containsExactly(1);
        assertThat(CoresSuite.of(false, 12).steps()).containsExactly(1, 2, 4, 6);
        assertThat(CoresSuite.of(false, 128).steps()).containsExactly(1, 2, 4, 8, 16);
    }

    @Test
    void aChangingMixIsScoredAgainstWhatItsCostAllows() {
        Upset mix = Upset.ALL.stream()
                .filter(upset -> upset.name().equals("changing mix"))
                .findFirst()
                .orElseThrow();

        assertThat(mix.workMillis()).isEqualTo(152);
        assertThat(mix.mostPerSecond()).isEqualTo(10 * 1000.0 / 152);
    }

    @Test
    void aRivalsBestLimitAnswersMostAndThenSoonest() {
        Overload.Rival best = RivalsTurn.best(Map.of(10, run(90, 100), 14, run(99.5, 130), 20, run(100, 190)));

        assertThat(best).isEqualTo(new Overload.Rival(14, List.of(10, 14, 20), run(99.5, 130)));
    }

    private static Overload.Run run(double goodputPercent, double p50Millis) {
        Rounds latency = new Rounds(List.of(p50Millis));
        return new Overload.Run(
                "nginx", "fixed", new Rounds(List.of(goodputPercent)), latency, latency, latency, List.of());
    }

    @Test
    void aScaleStepSendsItsNumberAndIsAnsweredBeforeTheNextBegins() {
        ScaleSuite suite = new ScaleSuite(List.of(100, 9000), Duration.ofSeconds(10), Duration.ZERO);

        assertThat(DoubleStream.of(0, 0.24, 0.26, 10.25, 10.8, 19.7, 19.8).map(suite::rateAt))
                .containsExactly(400.0, 400.0, 0.0, 0.0, 1000.0, 1000.0, 0.0);
    }

    @Test
    void noBatchOfCallsBeatsLittlesLaw() {
        Threads threads = new ThreadsSuite(Duration.ofMillis(20), Duration.ofMillis(20)).run(bench);

        List<Threads.Variant> batches = threads.experiments().stream()
                .filter(experiment -> experiment.title().contains("calls"))
                .flatMap(experiment -> experiment.variants().stream())
                .filter(variant -> variant.arithmetic().contains("/"))
                .toList();
        assertThat(batches)
                .extracting(Threads.Variant::predictedMillis)
                .startsWith(100.0, 20.0, 100.0, 200.0, 20.0, 400.0, 400.0);
        assertThat(batches)
                .allSatisfy(variant ->
                        assertThat(variant.measuredMillis()).isGreaterThanOrEqualTo(variant.predictedMillis()));
    }
}
