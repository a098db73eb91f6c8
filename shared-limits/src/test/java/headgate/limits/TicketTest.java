package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.semaphore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TicketTest {
    private static final long TIMEOUT = Duration.ofHours(1).toNanos();

    // Starts just before the clock wraps, which System.nanoTime may do.
    private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - 10);
    private final Limiter limiter =
            Limiter.builder(semaphore(1).build()).clock(now::get).build();
    private final Permit holder = (Permit) limiter.acquire();
    private final Ticket ticket = (Ticket) limiter.acquire();
    private final AtomicInteger callbacks = new AtomicInteger();

    @AfterEach
    void nothingIsLeft() {
        ticket.cancel();
        holder.close();
        assertIdle(limiter);
    }

    @Test
    void theCallbackRunsOnceAndOutsideTheLock() {
        ticket.onDecision(
                () -> callbacks.addAndGet(Thread.holdsLock(limiter.core().queue()) ? 100 : 1));
        holder.close();
        ticket.expire();
        assertThat(ticket.decision()).isInstanceOf(Permit.class);
        assertThat(callbacks).hasValue(1);
        ticket.onDecision(callbacks::incrementAndGet);
        assertThat(callbacks).hasValue(2);
    }

    @Test
    void aFreshGradientAdmitsABurstOfSlowCallsThoughNothingElseHappens() {
        Limiter fresh = Limiter.builder(LimitSpec.builder(Policy.GRADIENT).build())
                .clock(now::get)
                .build();
        List<Admission> burst = Stream.generate(fresh::acquire).limit(100).toList();
        Ticket last = (Ticket) burst.getLast();

        for (long left = last.nanosLeft(); left > 0; left = last.nanosLeft()) {
            now.addAndGet(left);
        }

        assertThat(fresh.status().inFlight()).isEqualTo(100);
    }

    @Test
    void aFailingCallbackHarmsNobodyElse() {
        ticket.onDecision(() -> {
            throw new IllegalStateException("expected by the test");
        });
        ticket.onDecision(callbacks::incrementAndGet);
        holder.close();
        assertThat(callbacks).hasValue(1);
    }

    @Test
    void anOverdueTicketIsNeverGranted() {
        now.addAndGet(TIMEOUT - 1);
        assertThat(ticket.nanosLeft()).isEqualTo(1);
        now.incrementAndGet();
        holder.close();
        assertThat(ticket.decision()).isEqualTo(Refusal.QUEUE_TIMEOUT);
        assertThat(limiter.status().refused()).isEqualTo(1);
    }

    @Test
    void theShorterOfTheTwoWaitsCounts() {
        Ticket brief = (Ticket) limiter.acquire(Priority.NORMAL, null, 5);
        Ticket patient = (Ticket) limiter.acquire(Priority.NORMAL, null, 2 * TIMEOUT);
        assertThat(brief.nanosLeft()).isEqualTo(5);
        assertThat(patient.nanosLeft()).isEqualTo(TIMEOUT);
        assertThat(limiter.acquire(Priority.NORMAL, null, 0)).isEqualTo(Refusal.QUEUE_TIMEOUT);
        brief.expire();
        patient.expire();
        assertThat(patient.decision()).isEqualTo(Refusal.QUEUE_TIMEOUT);
    }

    @Test
    void cancellingWakesTheWaiterAndIsNoRefusal() throws Exception {
        ticket.onDecision(callbacks::incrementAndGet);
        FutureTask<Admission> waiter = new FutureTask<>(ticket::await);
        Thread thread = Thread.ofVirtual().start(waiter);
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);

        ticket.cancel();
        ticket.cancel();

        assertThat(waiter.get()).isInstanceOf(Refusal.class);
        assertThat(callbacks).hasValue(1);
        assertThat(limiter.status().queued()).isZero();
        assertThat(limiter.status().refused()).isZero();
    }

    @Test
    void cancellingAfterTheGrantGivesThePermitBackOnce() {
        holder.close();
        Permit granted = (Permit) ticket.decision();
        ticket.cancel();
        granted.close();
        assertThat(ticket.decision()).isInstanceOf(Refusal.class);
        assertIdle(limiter);
    }

    @Test
    void anInterruptedWaiterReleasesNoPermitThatItNeverHad() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(ticket::await).isInstanceOf(InterruptedException.class);
        assertThat(limiter.status().inFlight()).isEqualTo(1);
        assertThat(limiter.status().queued()).isZero();
    }
}
