package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.fixed;
import static headgate.limits.Limiters.permits;
import static headgate.limits.Limiters.semaphore;
import static headgate.limits.Limiters.tickets;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReconfigureTest {
    private final AtomicLong now = new AtomicLong();

    @ParameterizedTest
    @EnumSource
    void olderPermitsCountAgainstANewLimit(Policy before) {
        for (Policy after : List.of(Policy.BULKHEAD, Policy.SEMAPHORE, Policy.GRADIENT)) {
            Limiter limiter = Limiter.of(fixed(before, 100).build());
            List<Permit> old = permits(limiter, 80);
            limiter.reconfigure(fixed(after, 20).build());
            List<Ticket> waiting = tickets(limiter, 30);

            old.subList(0, 60).forEach(Permit::close);
            assertThat(limiter.status().queued()).isEqualTo(30);
            old.get(60).close();
            assertThat(limiter.status().queued()).isEqualTo(29);
            old.forEach(Permit::close);
            assertThat(limiter.status().inFlight()).isEqualTo(20);
            waiting.forEach(Ticket::cancel);
            assertIdle(limiter);
        }
    }

    @Test
    void waitersKeepTheirPlaceAndDeadlineAndEnterAsTheLimitRises() {
        Limiter limiter = Limiter.builder(semaphore(1).build()).clock(() -> 0).build();
        permits(limiter, 1);
        List<Ticket> waiting = tickets(limiter, 2);

        limiter.reconfigure(fixed(Policy.BULKHEAD, 2)
                .queueSize(0)
                .queueTimeout(Duration.ofMillis(1))
                .build());

        assertThat(waiting.get(0).decision()).isInstanceOf(Permit.class);
        assertThat(waiting.get(1).nanosLeft()).isEqualTo(Duration.ofHours(1).toNanos());
        assertThat(limiter.acquire(Priority.CRITICAL, null)).isEqualTo(Refusal.LIMIT_REACHED);
    }

    @Test
    void callsLetInByObserveModeCountOnceItEnforces() {
        Limiter limiter = Limiter.of(semaphore(2).build());
        List<Permit> within = permits(limiter, 2);
        List<Ticket> beyond = tickets(limiter, 2);
        limiter.reconfigure(semaphore(2).mode(Mode.OBSERVE).build());
        assertThat(limiter.status().inFlight()).isEqualTo(4);

        limiter.reconfigure(semaphore(2).build());
        within.forEach(Permit::close);
        Ticket next = (Ticket) limiter.acquire();
        beyond.getFirst().cancel();
        assertThat(next.decision()).isInstanceOf(Permit.class);
    }

    @Test
    void aGradientThatTakesOverADrowningServiceWaitsOutItsBacklog() {
        Limiter limiter = switchedFromNone(level -> Math.max(50, level * 5));

        assertThat(limiter.status().limit()).isBetween(10, 20);
        assertThat(awaitOnFakeClock(limiter.acquire())).isEqualTo(Refusal.QUEUE_TIMEOUT);
    }

    @Test
    void aGradientThatTakesOverABusyHealthyServiceOpensUp() {
        Limiter limiter = switchedFromNone(level -> level % 2 == 0 ? 1000 : 3000);

        assertThat(awaitOnFakeClock(limiter.acquire())).isInstanceOf(Permit.class);
    }

    /** With no limit, calls pile up to 400, each answered in the milliseconds that its level gives. */
    private Limiter switchedFromNone(IntUnaryOperator millisAtLevel) {
        Limiter limiter = Limiter.builder(LimitSpec.builder(Policy.NONE).build())
                .clock(now::get)
                .build();
        for (int level = 1; level <= 400; level++) {
            for (int i = 0; i < 4; i++) {
                try (Permit call = (Permit) limiter.acquire()) {
                    call.sample(Outcome.SUCCESS, millisAtLevel.applyAsInt(level) * 1_000_000L);
                }
            }
            permits(limiter, 1);
        }
        limiter.reconfigure(LimitSpec.builder(Policy.GRADIENT).build());
        return limiter;
    }

    private Admission awaitOnFakeClock(Admission admission) {
        Ticket ticket = (Ticket) admission;
        for (long left = ticket.nanosLeft(); left > 0; left = ticket.nanosLeft()) {
            now.addAndGet(left);
        }
        ticket.expire();
        return ticket.decision();
    }

    @Test
    void aGradientStartsFromTheLimitBeforeItAndSurvivesOtherChanges() {
        Limiter limiter = Limiter.of(semaphore(37).build());
        limiter.reconfigure(LimitSpec.builder(Policy.GRADIENT).build());
        assertThat(limiter.status().limit()).isEqualTo(37);
        Object learner = limiter.core().rules().policy();

        limiter.reconfigure(LimitSpec.builder(Policy.GRADIENT)
                .maxConcurrent(30)
                .queueSize(5)
                .mode(Mode.OBSERVE)
                .build());

        assertThat(limiter.core().rules().policy()).isSameAs(learner);
        assertThat(limiter.status().limit()).isEqualTo(30);
    }
}
