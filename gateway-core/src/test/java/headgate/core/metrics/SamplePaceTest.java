package headgate.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplePaceTest {
    private final SamplePace pace = new SamplePace();

    private List<Integer> sampledSeconds(int pools, int openCalls) {
        pace.sampled(pools, openCalls);
        return IntStream.rangeClosed(1, 31).filter(_ -> pace.isDue(0)).boxed().toList();
    }

    @Test
    void anIdleGatewayWithManyPoolsRestsUntilACallComes() {
        assertThat(sampledSeconds(101, 0)).containsExactly(1, 2, 3, 4, 5, 15, 30);
        assertThat(pace.isDue(1)).isTrue();
    }

    @Test
    void fewPoolsOrAnOpenCallAreSampledEachSecond() {
        assertThat(sampledSeconds(100, 0)).hasSize(31);
        assertThat(sampledSeconds(1000, 1)).hasSize(31);
    }
}
