package headgate.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitSpecTest {
    @Test
    void onlyABulkheadHasNoQueueByDefault() {
        assertThat(LimitSpec.builder(Policy.BULKHEAD).maxConcurrent(8).build().queueSize())
                .isZero();
        assertThat(LimitSpec.builder(Policy.SEMAPHORE).maxConcurrent(8).build().queueSize())
                .isEqualTo(4096);
        LimitSpec gradient = LimitSpec.builder(Policy.GRADIENT).build();
        assertThat(gradient.queueSize()).isEqualTo(4096);
        assertThat(gradient.queueTimeout()).hasMillis(500);
        assertThat(gradient.maxConcurrent()).isEqualTo(5000);
    }

    @Test
    void aMistakeNamesItsKey() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LimitSpec.builder(Policy.BULKHEAD).build())
                .withMessageContaining("max-concurrent is required");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LimitSpec.builder(Policy.SEMAPHORE).maxConcurrent(0))
                .withMessage("max-concurrent must be at least 1, but is 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LimitSpec.builder(Policy.SEMAPHORE).queueTimeout(Duration.ofMillis(-1)))
                .withMessageContaining("queue.timeout");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LimitSpec.builder(Policy.GRADIENT)
                        .minConcurrent(9)
                        .maxConcurrent(8)
                        .build())
                .withMessage("min-concurrent (9) must not be above max-concurrent (8)");
    }

    @Test
    void everySettingTakesPartInEquality() {
        List<LimitSpec> specs = List.of(
                base().build(),
                LimitSpec.builder(Policy.NONE).build(),
                base().maxConcurrent(9).build(),
                base().minConcurrent(2).build(),
                base().initialConcurrent(2).build(),
                base().queueSize(2).build(),
                base().queueTimeout(Duration.ofSeconds(2)).build(),
                base().mode(Mode.OBSERVE).build(),
                base().scope(Scope.FLEET).build(),
                base().fallbackConcurrent(2).build());
        assertThat(specs).doesNotHaveDuplicates();
        assertThat(base().queueSize(4096).build()).isEqualTo(specs.getFirst()).hasSameHashCodeAs(specs.getFirst());
    }

    private static LimitSpec.Builder base() {
        return LimitSpec.builder(Policy.GRADIENT);
    }
}
