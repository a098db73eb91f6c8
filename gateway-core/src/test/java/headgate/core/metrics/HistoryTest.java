package headgate.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.observe.GatewayStatus;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private final History history = new History();

    private void run(int seconds, String... pools) {
        GatewayStatus status = Samples.status(false, pools);
        for (int second = 1; second <= seconds; second++) {
            history.add(second, 1, status, Map.of());
        }
    }

    @Test
    void keepsTheNewestTenMinutes() {
        run(700, "a");
        assertThat(history.last("a", 1000)).hasSize(600);
        assertThat(history.last("a", 2)).extracting(Sample::epochMillis).containsExactly(699L, 700L);
    }

    @Test
    void manyPoolsShareOneBound() {
        run(50, IntStream.range(0, 1000).mapToObj(i -> "pool" + i).toArray(String[]::new));
        assertThat(history.last("pool7", 1000)).hasSize(20);
    }

    @Test
    void forgetsAPoolThatIsGone() {
        run(1, "a", "b");
        run(1, "a");
        assertThat(history.last("a", 9)).hasSize(2);
        assertThat(history.last("b", 9)).isEmpty();
    }
}
