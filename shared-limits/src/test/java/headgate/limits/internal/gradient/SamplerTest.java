package headgate.limits.internal.gradient;

import static org.assertj.core.api.Assertions.assertThat;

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

    private int takenOf(int samples, long nanosApart) {
        int taken = 0;
        for (int i = 0; i < samples; i++) {
            now += nanosApart;
            if (!sampler.skips()) {
                sampler.onTaken();
                taken++;
            }
        }
        return taken;
    }
}
