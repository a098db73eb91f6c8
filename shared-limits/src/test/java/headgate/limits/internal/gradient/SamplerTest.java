package headgate.limits.internal.gradient;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplerTest {
    private long now;
    private final Sampler sampler = new Sampler(() -> now);

    @Test
    void itThinsOnlyWhileSamplesComeTooFast() {
        assertThat(takenOf(10_000, 100_000)).isEqualTo(10_000);
        assertThat(takenOf(100_000, 5_000)).isBetween(9_000, 11_000);

        takenOf(1_000, 100_000);
        assertThat(takenOf(10_000, 100_000)).isEqualTo(10_000);
    }

    @Test
    void weightsAddUpForEachKindOfCallInARepeatingPattern() {
        takenOf(100_000, 6_250);

        int[] weights = new int[8];
        for (int number = 0; number < 80_000; number++) {
            weights[number % 8] += sampler.weightOf(number);
        }

        assertThat(sampler.weightOf(0)).isBetween(7, 8);
        assertThat(IntStream.of(weights)).allSatisfy(sum -> assertThat(sum).isBetween(9_800, 10_200));
    }

    private int takenOf(int samples, long nanosApart) {
        int taken = 0;
        for (int i = 0; i < samples; i++) {
            now += nanosApart;
            if (sampler.weightOf(i) > 0) {
                sampler.onTaken();
                taken++;
            }
        }
        return taken;
    }
}
