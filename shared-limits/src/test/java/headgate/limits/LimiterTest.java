package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.fixed;
import static headgate.limits.Limiters.permits;
import static headgate.limits.Limiters.semaphore;
import static headgate.limits.Limiters.tickets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LimiterTest {
    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void admitsTheLimitThenQueuesThenRefuses(Policy policy) {
        Limiter limiter = Limiter.of(fixed(policy, 2).queueSize(2).build());
        List<Permit> running = permits(limiter, 2);
        List<Ticket> waiting = tickets(limiter, 2);
        assertThat(limiter.acquire()).isEqualTo(Refusal.QUEUE_FULL);

        running.getFirst().close();
        running.getFirst().close();

        assertThat(waiting.get(0).decision()).isInstanceOf(Permit.class);
        assertThat(waiting.get(1).decision()).isNull();
        LimiterStatus status = limiter.status();
        assertThat(List.of(status.limit(), status.inFlight(), status.queued())).containsExactly(2, 2, 1);
        assertThat(List.of(status.admitted(), status.refused())).containsExactly(3L, 1L);
        running.forEach(Permit::close);
        waiting.forEach(Ticket::cancel);
        assertIdle(limiter);
    }

    @Test
    void withNoQueueOrNoTimeToWaitTheRefusalIsImmediate() {
        for (LimitSpec.Builder spec : List.of(
                LimitSpec.builder(Policy.BULKHEAD).maxConcurrent(1),
                semaphore(1).queueTimeout(Duration.ZERO))) {
            Limiter limiter = Limiter.of(spec.build());
            permits(limiter, 1);
            assertThat(limiter.acquire()).isEqualTo(Refusal.LIMIT_REACHED);
        }
    }

    @Test
    void noneOnlyCounts() {
        Limiter limiter = Limiter.of(fixed(Policy.NONE, 1).build());
        permits(limiter, 6000);
        assertThat(limiter.status().inFlight()).isEqualTo(6000);
    }

    @Test
    void anInterruptedThreadStillPassesABulkheadPermitOn() {
        Limiter limiter = Limiter.of(fixed(Policy.BULKHEAD, 1).build());
        Permit permit = (Permit) limiter.acquire();
        Ticket ticket = (Ticket) limiter.acquire();

        Thread.currentThread().interrupt();
        permit.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ticket.decision()).isInstanceOf(Permit.class);
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void observeAdmitsAllAndCountsWhatFoundTheLimitFull(Policy policy) {
        Limiter limiter = Limiter.of(fixed(policy, 8).mode(Mode.OBSERVE).build());
        List<Permit> running = permits(limiter, 40);
        assertThat(limiter.status().wouldRefuse()).isEqualTo(32);

        running.getFirst().close();
        permits(limiter, 1);

        assertThat(limiter.status().wouldRefuse())
                .as("the 32 would not have been there, so there is room")
                .isEqualTo(32);
        assertThat(limiter.status().refused()).isZero();
        assertThat(limiter.status().inFlight()).isEqualTo(40);
    }

    @Test
    void aGradientSaysForTenSecondsThatItShedAtItsCeiling() {
        AtomicLong now = new AtomicLong();
        Limiter limiter = Limiter.builder(fixed(Policy.GRADIENT, 2).queueSize(0).build())
                .clock(now::get)
                .build();
        permits(limiter, 2);
        assertThat(limiter.status().atCeiling()).isFalse();
        limiter.acquire();
        assertThat(limiter.status().atCeiling()).isTrue();
        now.addAndGet(Duration.ofSeconds(10).toNanos());
        assertThat(limiter.status().atCeiling()).isFalse();
    }

    @Test
    void callGivesThePermitBackHoweverTheTaskEnds() throws Exception {
        Limiter limiter = Limiter.of(semaphore(1).build());
        assertThat(limiter.call(() -> limiter.status().inFlight())).isEqualTo(1);
        for (Exception failure : List.of(new IOException(), new InterruptedException())) {
            assertThatThrownBy(() -> limiter.call(() -> {
                        throw failure;
                    }))
                    .isSameAs(failure);
        }
        assertIdle(limiter);
    }

    @Test
    void aRefusedCallNeverRuns() {
        Limiter limiter = Limiter.builder(
                        semaphore(1).queueTimeout(Duration.ofMillis(1)).build())
                .name("stock")
                .build();
        permits(limiter, 1);
        assertThatThrownBy(() -> limiter.call(() -> {
                    throw new AssertionError("ran");
                }))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.refusal()).isEqualTo(Refusal.QUEUE_TIMEOUT))
                .hasMessageContaining("stock");
    }
}
