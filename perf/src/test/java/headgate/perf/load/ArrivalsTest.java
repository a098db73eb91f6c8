package headgate.perf.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    @Test
    void evenArrivalsAreEvenlySpaced() {
        List<Double> due = seconds(Arrivals.even(_ -> 4, Duration.ofMillis(1100)));

        assertThat(due).hasSize(4);
        for (int i = 0; i < 4; i++) {
            assertThat(due.get(i)).isCloseTo((i + 1) / 4.0, within(1e-6));
        }
    }

    @Test
    void randomArrivalsFollowARateThatChanges() {
        List<Double> due = seconds(Arrivals.random(second -> second < 10 ? 0 : 1000, Duration.ofSeconds(20)));

        assertThat(due.getFirst()).isBetween(10.0, 10.05);
        assertThat(due).hasSizeBetween(9700, 10_300).isSorted();
    }

    @Test
    void randomArrivalsAreTheSameOnEveryRun() {
        assertThat(seconds(Arrivals.random(_ -> 50, Duration.ofSeconds(1))))
                .isNotEmpty()
                .isEqualTo(seconds(Arrivals.random(_ -> 50, Duration.ofSeconds(1))));
    }

    private static List<Double> seconds(Arrivals arrivals) {
        List<Double> due = new ArrayList<>();
        while (!arrivals.isOver()) {
            if (arrivals.advance() && !arrivals.isOver()) {
                due.add(arrivals.nanos() / 1e9);
            }
        }
        return due;
    }
}
