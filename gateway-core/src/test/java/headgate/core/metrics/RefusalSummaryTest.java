package headgate.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Reason;
import headgate.core.metrics.Durations.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RefusalSummaryTest {
    private static final Activity SHEDDING = new Activity(
            new Counts(6, 0, 0, Map.of(Reason.QUEUE_FULL, 1L, Reason.DISPLACED, 3L), Map.of()),
            Span.NONE,
            Span.NONE,
            Span.NONE,
            List.of());

    private final RefusalSummary summary = new RefusalSummary();

    private List<String> second(Activity activity) {
        return summary.add(1, Samples.status(false, "shop"), Map.of("shop", activity));
    }

    @Test
    void speaksAtOnceAndThenEveryTenSeconds() {
        assertThat(second(Activity.NONE)).isEmpty();
        assertThat(second(SHEDDING))
                .containsExactly("pool shop: refused 4 of 10 requests in 1 s (displaced 3, queue-full 1)");
        for (int i = 0; i < 9; i++) {
            assertThat(second(SHEDDING)).isEmpty();
        }
        assertThat(second(Activity.NONE))
                .containsExactly("pool shop: refused 36 of 90 requests in 10 s (displaced 27, queue-full 9)");
        for (int i = 0; i < 30; i++) {
            assertThat(second(Activity.NONE)).isEmpty();
        }
    }

    @Test
    void saysWhenAGradientSitsAtItsCeiling() {
        assertThat(summary.add(1, Samples.status(true, "shop"), Map.of("shop", SHEDDING)))
                .singleElement()
                .asString()
                .contains("its gradient sits at max-concurrent (40)");
    }

    @Test
    void saysHowManyARoutesOwnLimitRefused() {
        Counts counts = new Counts(6, 0, 0, Map.of(Reason.QUEUE_FULL, 4L), Map.of(Reason.QUEUE_FULL, 3L));
        assertThat(second(new Activity(counts, Span.NONE, Span.NONE, Span.NONE, List.of("reports"))))
                .containsExactly(
                        "pool shop: refused 4 of 10 requests in 1 s (queue-full 4); 3 of them at a route's own limit");
    }

    @Test
    void manyPoolsMakeFewLines() {
        Map<String, Activity> pools = new HashMap<>();
        for (int i = 0; i < 50; i++) {
            pools.put("pool" + i, SHEDDING);
        }
        assertThat(summary.add(1, Samples.status(false), pools))
                .hasSize(11)
                .endsWith("40 more pools refused requests; see /status");
    }
}
