package headgate.core.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotaTest {
    private final Quota quota = new Quota(8);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void decidesAsOneNumberWouldWhicheverThreadAsks(boolean spread) throws Exception {
        if (spread) {
            quota.spread();
        }
        Random random = new Random(1);
        long used = 0;
        try (ExecutorService newThreads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int step = 0; step < 1_000; step++) {
                long amount = random.nextInt(20);
                long max = 60 + 20L * random.nextInt(3);
                if (amount <= used && random.nextInt(5) < 2) {
                    newThreads.submit(() -> quota.giveBack(amount)).get();
                    used -= amount;
                } else {
                    boolean taken =
                            newThreads.submit(() -> quota.tryTake(amount, max)).get();
                    assertThat(taken)
                            .as("%d more than %d, within %d", amount, used, max)
                            .isEqualTo(used + amount <= max);
                    used += taken ? amount : 0;
                }
                assertThat(quota.used()).isEqualTo(used);
            }
        }
    }

    @Test
    void threadsTogetherNeverPassTheBoundAndLoseNothing() throws Exception {
        quota.spread();
        AtomicLong held = new AtomicLong();
        Callable<Long> mostHeld = () -> {
            long most = 0;
            for (int i = 0; i < 50_000; i++) {
                long amount = 1L + i % 17;
                if (quota.tryTake(amount, 30)) {
                    most = Math.max(most, held.addAndGet(amount));
                    held.addAndGet(-amount);
                    quota.giveBack(amount);
                }
            }
            return most;
        };

        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (Future<Long> most : threads.invokeAll(
                    IntStream.range(0, 4).mapToObj(_ -> mostHeld).toList())) {
                assertThat(most.get()).isLessThanOrEqualTo(30);
            }
        }

        assertThat(quota.used()).isZero();
        assertThat(quota.tryTake(30, 30)).isTrue();
    }
}
