package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnDelayTest {
    private static final long EVERY = OwnDelay.EVERY.toNanos();

    private long now;
    private final OwnDelay delay = new OwnDelay(() -> now);

    private void probe(int times, Duration late) {
        for (int i = 0; i < times; i++) {
            delay.probe(
                    task -> {
                        now += late.toNanos();
                        task.run();
                    },
                    EVERY);
            now += late.isZero() || late.toNanos() >= EVERY ? EVERY : EVERY - late.toNanos();
        }
    }

    @Test
    void aGatewayThatKeepsUpHasNoDelay() {
        probe(500, Duration.ofNanos(200_000));
        assertThat(delay.peakNanos()).isZero();
        assertThat(delay.isBottleneck()).isFalse();
    }

    @Test
    void aStarvedGatewayIsTheBottleneckUntilItCatchesUp() {
        probe(200, Duration.ofMillis(40));
        assertThat(Duration.ofNanos(delay.peakNanos())).hasMillis(40);
        assertThat(delay.isBottleneck()).isTrue();
        probe(500, Duration.ZERO);
        assertThat(delay.peakNanos()).isZero();
        assertThat(delay.isBottleneck()).isFalse();
    }

    @Test
    void aPauseCountsBeforeItsProbeHasRunAndProbesDoNotPileUp() {
        probe(10, Duration.ZERO);
        List<Runnable> waiting = new ArrayList<>();
        delay.probe(waiting::add, EVERY);
        now += Duration.ofMillis(300).toNanos();
        delay.probe(waiting::add, EVERY);
        assertThat(waiting).hasSize(1);
        assertThat(Duration.ofNanos(delay.peakNanos())).hasMillis(300);
    }
}
