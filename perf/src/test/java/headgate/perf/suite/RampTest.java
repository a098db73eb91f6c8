package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.results.Service;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;

class RampTest {
    @Test
    void findsTheCapacityAndALimitByLittlesLaw() {
        Ramp ramp = climb(640, rate -> step(rate, Math.min(rate, 200), rate > 200 ? 900 : 78, Outcome.OK));

        assertThat(ramp.steps())
                .extracting(Service.Step::rate)
                .containsExactly(10.0, 20.0, 40.0, 80.0, 160.0, 200.0, 240.0, 320.0);
        assertThat(ramp.saturation()).contains(new Service.Saturation(200, 20));
    }

    @Test
    void neverPassesTheCap() {
        Ramp ramp = climb(100, rate -> step(rate, rate, 10, Outcome.OK));

        assertThat(ramp.steps()).extracting(Service.Step::rate).endsWith(80.0, 100.0);
        assertThat(ramp.saturation()).isEmpty();
    }

    @Test
    void quickRefusalsAreSaturationToo() {
        Ramp ramp = climb(640, rate -> step(rate, Math.min(rate, 50), 10, rate > 50 ? Outcome.REFUSED : Outcome.OK));

        assertThat(ramp.saturation()).map(Service.Saturation::perSecond).contains(50.0);
    }

    @Test
    void aServiceThatIsSlowUntilWarmIsNotSaturated() {
        assertThat(climb(640, rate -> step(rate, rate, rate == 10 ? 300 : 20, Outcome.OK))
                        .saturation())
                .isEmpty();
    }

    private static Ramp climb(double maxRate, DoubleFunction<SteadyLoad> service) {
        Ramp ramp = new Ramp(5, maxRate);
        for (OptionalDouble rate = ramp.next(); rate.isPresent(); rate = ramp.next()) {
            ramp.add(service.apply(rate.getAsDouble()));
        }
        assertThat(ramp.steps()).hasSizeLessThanOrEqualTo(Ramp.MOST_STEPS);
        return ramp;
    }

    private static SteadyLoad step(double rate, double goodput, long millis, Outcome outcome) {
        Tally tally = new Tally();
        tally.record(0, millis * 1_000_000, outcome);
        return new SteadyLoad(rate, goodput, tally, 0);
    }
}
