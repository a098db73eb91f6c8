package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.results.Overhead;
import headgate.perf.results.Threads;
import headgate.perf.rig.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tiny runs of the suites that need no engine. The cli's tests run the others. */
class SuitesTest {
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
        Overhead overhead = new OverheadSuite(Duration.ZERO, 1, 2, Duration.ofMillis(50)).run(bench);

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
        Overhead overhead = new OverheadSuite(Duration.ZERO, 1, 1, Duration.ofMillis(10))
                .run(new Bench(lab, bench.progress(), "traefik"::equals));

        assertThat(Stream.concat(overhead.proxies().stream().map(Overhead.Proxy::name), overhead.notRun().stream()))
                .singleElement()
                .isIn("traefik", "traefik is not on the PATH");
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
