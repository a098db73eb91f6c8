package headgate.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OwnBulkheadTest {
    private final Bulkhead bulkhead =
            Bulkhead.of("db", BulkheadConfig.custom().maxConcurrentCalls(2).build());
    private final Limiter limiter = Limiter.builder(
                    LimitSpec.queueBefore(bulkhead).build())
            .clock(() -> 0)
            .build();

    @Test
    void aPermitIsOneOfTheBulkheads() {
        try (Permit _ = (Permit) limiter.acquire()) {
            assertThat(bulkhead.getMetrics().getAvailableConcurrentCalls()).isEqualTo(1);
        }
        assertThat(bulkhead.getMetrics().getAvailableConcurrentCalls()).isEqualTo(2);
    }

    @Test
    void waitersTakeByPriorityWhatAnotherUserGivesBack() {
        bulkhead.acquirePermission();
        bulkhead.acquirePermission();
        Ticket low = (Ticket) limiter.acquire(Priority.LOW, null);
        Ticket high = (Ticket) limiter.acquire(Priority.HIGH, null);

        bulkhead.releasePermission();

        assertThat(low.nanosLeft()).isEqualTo(Duration.ofMillis(10).toNanos());
        assertThat(high.decision()).isInstanceOf(Permit.class);
        assertThat(low.decision()).isNull();
    }

    @Test
    void theLimitFollowsTheBulkhead() {
        bulkhead.changeConfig(BulkheadConfig.custom().maxConcurrentCalls(5).build());

        assertThat(limiter.status().limit()).isEqualTo(5);
    }

    @Test
    void aBulkheadThatWaitsIsRefused() {
        Bulkhead waiting = Bulkhead.of(
                "slow",
                BulkheadConfig.custom().maxWaitDuration(Duration.ofSeconds(1)).build());

        assertThatThrownBy(() -> LimitSpec.queueBefore(waiting)).hasMessageContaining("slow", "max-wait-duration");
    }
}
