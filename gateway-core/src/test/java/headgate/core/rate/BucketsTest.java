package headgate.core.rate;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.LimitConfig;
import headgate.core.config.Rate;
import headgate.core.config.RateLimitConfig;
import headgate.limits.Mode;
import headgate.limits.Scope;
import headgate.limits.internal.fleet.RateStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class BucketsTest implements RateStore {
    private static final RateLimitConfig FIVE = new RateLimitConfig(
            new Rate(1, Duration.ofMinutes(1)), 5, new LimitConfig.FairBy.ClientIp(), Mode.ENFORCE, Scope.FLEET);

    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final List<List<Spending>> batches = new ArrayList<>();
    private CompletableFuture<List<Long>> answer;
    private long now;

    @Override
    public CompletionStage<List<Long>> spend(List<Spending> batch) {
        batches.add(batch);
        answer = new CompletableFuture<>();
        return answer;
    }

    @Override
    public void schedule(Runnable task, Duration delay) {
        tasks.add(task);
    }

    @Test
    void inventedKeysStayBoundedAndFreeNobody() {
        Buckets buckets = new Buckets(() -> now, null, 1000);
        int passed = 0;
        for (int i = 0; i < 50_000; i++) {
            buckets.take("login", "invented " + i, FIVE);
            if (i < 10 || i % 1500 == 0) {
                passed += buckets.take("login", "guesser", FIVE) == 0 ? 1 : 0;
            }
        }

        assertThat(passed).isEqualTo(5);
        assertThat(buckets.size()).isEqualTo(751);
        now += Duration.ofMinutes(10).toNanos();
        assertThat(buckets.size()).isZero();
    }

    @Test
    void whatTheFleetUsedIsADebtHere() {
        Buckets buckets = new Buckets(() -> now, this, 1000);
        assertThat(buckets.take("login", "a", FIVE)).isZero();
        tasks.remove().run();
        assertThat(buckets.take("login", "a", FIVE))
                .as("while the store has not answered")
                .isZero();
        answer.complete(List.of(-1L));

        assertThat(buckets.take("login", "a", FIVE))
                .isEqualTo(Duration.ofMinutes(3).toNanos());
        tasks.remove().run();
        assertThat(batches).extracting(batch -> batch.getFirst().tokens()).containsExactly(1L, 1L);
    }

    @Test
    void withoutTheStoreAGatewayCountsAlone() {
        Buckets buckets = new Buckets(() -> now, this, 1000);
        buckets.take("login", "a", FIVE);
        tasks.remove().run();
        answer.completeExceptionally(new IllegalStateException("away"));
        assertThat(buckets.isShared()).isFalse();
        assertThat(buckets.take("login", "a", FIVE)).isZero();

        tasks.remove().run();
        answer.complete(List.of(3L));
        assertThat(buckets.isShared()).isTrue();
    }
}
