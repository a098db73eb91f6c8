package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.ResetRate.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResetRateTest {
    private final ResetRate rate = new ResetRate();

    private List<Verdict> resets(int count, long now) {
        return Stream.generate(() -> rate.count(now)).limit(count).toList();
    }

    @Test
    void manyResetsEndTheConnectionGentlyAndAFloodCutsIt() {
        assertThat(resets(200, -5)).containsOnly(Verdict.KEEP);
        assertThat(resets(1800, 0)).containsOnly(Verdict.GO_AWAY);
        assertThat(rate.count(0)).isEqualTo(Verdict.CUT);
    }

    @Test
    void eachWindowCountsAnew() {
        assertThat(resets(200, 0)).containsOnly(Verdict.KEEP);
        assertThat(resets(200, WireLimits.RESET_WINDOW.toNanos())).containsOnly(Verdict.KEEP);
    }
}
