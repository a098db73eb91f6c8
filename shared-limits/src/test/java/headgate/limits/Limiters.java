package headgate.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What the limiter's tests share. */
final class Limiters {
    private Limiters() {}

    /** A limit that stays put under any policy, with a queue that no test outwaits by accident. */
    static LimitSpec.Builder fixed(Policy policy, int limit) {
        return LimitSpec.builder(policy)
                .minConcurrent(limit)
                .maxConcurrent(limit)
                .queueSize(100)
                .queueTimeout(Duration.ofHours(1));
    }

    static LimitSpec.Builder semaphore(int limit) {
        return fixed(Policy.SEMAPHORE, limit);
    }

    static List<Permit> permits(Limiter limiter, int count) {
        return Stream.generate(() -> (Permit) limiter.acquire()).limit(count).toList();
    }

    static List<Ticket> tickets(Limiter limiter, int count) {
        return Stream.generate(() -> (Ticket) limiter.acquire()).limit(count).toList();
    }

    static void giveBack(Admission admission) {
        switch (admission) {
            case Permit permit -> permit.close();
            case Ticket ticket -> ticket.cancel();
            case Refusal _ -> {}
        }
    }

    static void assertIdle(Limiter limiter) {
        assertThat(limiter.status().inFlight()).as("in flight").isZero();
        assertThat(limiter.status().queued()).as("queued").isZero();
        assertThat(rememberedKeys(limiter)).as("keys remembered").isZero();
    }

    static int rememberedKeys(Limiter limiter) {
        return Stream.of(Priority.values())
                .mapToInt(priority -> limiter.core().queue().tier(priority).rememberedKeys())
                .sum();
    }
}
