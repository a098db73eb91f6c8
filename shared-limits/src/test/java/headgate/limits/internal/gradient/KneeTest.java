package headgate.limits.internal.gradient;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The limit wanders around 40, and latency follows it to some power. */
class KneeTest {
    private static final Latency TARGET = new Latency(100, 0);
    private static final double CALM_SPREAD = 0.1;
    private static final double NARROW_SPREAD = 0.07;

    private static Reading reading(double latency, double level, double spread) {
        double mean = latency * Math.exp(spread);
        return new Reading(new Latency(latency, 0.02), mean, mean, level, (int) level, 100, false);
    }

    private static Knee after(int windows, double power, double spread) {
        Knee knee = new Knee();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 10; i++) {
            knee.addCalm(reading(85, 20, CALM_SPREAD));
        }
        for (int i = 0; i < windows; i++) {
            double level = random.nextInt(38, 43);
            knee.addFull(reading(100 * Math.pow(level / 40, power), level, spread), TARGET);
        }
        return knee;
    }

    @Test
    void latencyInProportionToTheLimitIsThisGatewaysOwnQueue() {
        Knee knee = after(200, 1, NARROW_SPREAD);

        assertThat(knee.slope.company()).isEqualTo(Company.ALONE);
        assertThat(knee.margin(40)).isEqualTo(Knee.usualMargin(40));
    }

    @Test
    void latencyThatHardlyFollowsTheLimitIsOtherGatewaysQueue() {
        Knee knee = after(200, 0.1, NARROW_SPREAD);

        assertThat(knee.slope.company()).isEqualTo(Company.SHARED);
        assertThat(knee.margin(40)).isEqualTo(Knee.usualMargin(40));
    }

    @Test
    void aFewWindowsShowNeither() {
        Knee knee = after(3, 1, NARROW_SPREAD);

        assertThat(knee.slope.company()).isEqualTo(Company.UNKNOWN);
    }

    @Test
    void aServiceThatThrashesGetsAShorterQueue() {
        assertThat(after(200, 2, NARROW_SPREAD).margin(40)).isLessThan(Knee.usualMargin(40));
    }

    @Test
    void aServiceWithManyQueuesGetsALongerOne() {
        assertThat(after(200, 0.55, 1.1 * CALM_SPREAD).margin(40)).isGreaterThan(Knee.usualMargin(40));
    }
}
