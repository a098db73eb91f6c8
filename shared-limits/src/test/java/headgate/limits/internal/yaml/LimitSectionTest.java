package headgate.limits.internal.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import headgate.limits.LimitSpec;
import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Scope;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimitSectionTest {

    @Test
    void readsEveryKeyWithOrWithoutTheHeading() {
        String section = """
                policy: semaphore
                max-concurrent: 16
                min-concurrent: 2
                initial-concurrent: 3
                queue: {size: 7, timeout: 2s}
                mode: observe
                scope: fleet
                fallback-concurrent: 5
                fair-by: {header: X-Tenant}
                hold-streams: true
                """;
        LimitSpec expected = LimitSpec.builder(Policy.SEMAPHORE)
                .maxConcurrent(16)
                .minConcurrent(2)
                .initialConcurrent(3)
                .queueSize(7)
                .queueTimeout(Duration.ofSeconds(2))
                .mode(Mode.OBSERVE)
                .scope(Scope.FLEET)
                .fallbackConcurrent(5)
                .build();

        assertThat(LimitSpec.fromYaml(section)).isEqualTo(expected);
        assertThat(LimitSpec.fromYaml("limit:\n" + section.indent(2))).isEqualTo(expected);
        assertThat(LimitSpec.fromYaml("\uFEFF" + section.replace("\n", "\r\n"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void eachPolicyGetsItsOwnDefaults(Policy policy) {
        assertThat(LimitSpec.fromYaml("{policy: " + policy + ", max-concurrent: 9}"))
                .isEqualTo(LimitSpec.builder(policy).maxConcurrent(9).build());
    }

    @Test
    void tellsEveryMistake() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LimitSpec.fromYaml("policy: bulkhead\nqueue: {timeout: 2}\n"))
                .withMessage("""
                        limit:1:1: the bulkhead policy needs a number; add it, as in max-concurrent: 16
                        limit:2:18: timeout: '2' has no unit; write 2s or 2ms""");
    }
}
