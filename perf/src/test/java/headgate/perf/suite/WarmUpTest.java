package headgate.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void isSteadyOnceTheCostStopsFalling() {
        assertThat(WarmUp.isSteady(windows(0, 200, 100, 60, 50))).isFalse();
        assertThat(WarmUp.isSteady(windows(0, 200, 51, 50, 50, 49))).isTrue();
    }

    @Test
    void aPlateauWithABusyCompilerIsNotSteady() {
        assertThat(WarmUp.isSteady(windows(300, 90, 90, 90, 90))).isFalse();
    }

    private static List<FullLoad> windows(long compilerMillis, long... cpuMicros) {
        return LongStream.of(cpuMicros)
                .mapToObj(
                        micros -> new FullLoad(1000, 0, 1_000_000_000, micros * 1_000_000, compilerMillis * 1_000_000))
                .toList();
    }
}
