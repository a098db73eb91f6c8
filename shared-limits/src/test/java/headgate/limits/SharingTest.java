package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.permits;
import static headgate.limits.Limiters.rememberedKeys;
import static headgate.limits.Limiters.semaphore;
import static headgate.limits.Limiters.tickets;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Priorities, and fair shares by key. */
class SharingTest {
    private final List<String> order = new ArrayList<>();
    private final Deque<Permit> granted = new ArrayDeque<>();

    @Test
    void higherPrioritiesGoFirstAndEqualOnesOldestFirst() {
        Limiter limiter = Limiter.of(semaphore(1).build());
        granted.addAll(permits(limiter, 1));
        queue(limiter, Priority.LOW, null, "low");
        queue(limiter, Priority.NORMAL, null, "normal 1");
        queue(limiter, Priority.CRITICAL, null, "critical");
        queue(limiter, Priority.NORMAL, null, "normal 2");
        queue(limiter, Priority.HIGH, null, "high");
        finishAll(limiter);
        assertThat(order).containsExactly("critical", "high", "normal 1", "normal 2", "low");
    }

    @Test
    void aFullQueueGivesUpItsLastAndLowest() {
        Limiter limiter = Limiter.of(semaphore(1).queueSize(3).build());
        permits(limiter, 1);
        Ticket low = (Ticket) limiter.acquire(Priority.LOW, null);
        List<Ticket> normal = tickets(limiter, 2);

        assertThat(limiter.acquire(Priority.HIGH, null)).isInstanceOf(Ticket.class);
        assertThat(low.decision()).isEqualTo(Refusal.DISPLACED);
        assertThat(limiter.acquire(Priority.LOW, null)).isEqualTo(Refusal.QUEUE_FULL);
        assertThat(limiter.acquire(Priority.NORMAL, null)).isEqualTo(Refusal.QUEUE_FULL);
        assertThat(limiter.acquire(Priority.HIGH, null)).isInstanceOf(Ticket.class);
        assertThat(normal).map(Ticket::decision).containsExactly(null, Refusal.DISPLACED);
    }

    @Test
    void permitsAreSharedNotTurns() {
        Limiter limiter = Limiter.of(semaphore(4).build());
        for (int i = 0; i < 2; i++) {
            assertThat(limiter.acquire(Priority.NORMAL, "slow")).isInstanceOf(Permit.class);
            granted.add((Permit) limiter.acquire(Priority.NORMAL, "fast"));
        }
        for (int i = 0; i < 10; i++) {
            queue(limiter, Priority.NORMAL, "slow", "slow");
            queue(limiter, Priority.NORMAL, "fast", "fast");
        }
        for (int i = 0; i < 10; i++) {
            granted.remove().close();
        }
        assertThat(order).as("slow still holds its half").hasSize(10).containsOnly("fast");

        granted.remove().close();
        assertThat(order.getLast()).as("no permit is left unused").isEqualTo("slow");
    }

    @Test
    void keysTakeTurnsAtASinglePermit() {
        Limiter limiter = Limiter.of(semaphore(1).build());
        granted.add((Permit) limiter.acquire(Priority.NORMAL, "a"));
        for (String key : new String[] {"a", "a", "a", "b", "b", null}) {
            queue(limiter, Priority.NORMAL, key, String.valueOf(key));
        }
        finishAll(limiter);
        assertThat(order).containsExactly("a", "b", "null", "a", "b", "a");
    }

    @Test
    void aFloodCannotFillTheQueueAgainstOthers() {
        Limiter limiter = Limiter.of(semaphore(1).queueSize(10).build());
        permits(limiter, 1);
        for (int i = 0; i < 50; i++) {
            limiter.acquire(Priority.NORMAL, "flood");
        }
        List<Admission> quiet = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            quiet.add(limiter.acquire(Priority.NORMAL, "quiet"));
            assertThat(limiter.acquire(Priority.NORMAL, "flood")).isEqualTo(Refusal.QUEUE_FULL);
        }
        assertThat(quiet.removeLast()).as("beyond its half").isEqualTo(Refusal.QUEUE_FULL);
        assertThat(quiet)
                .allSatisfy(ticket -> assertThat(((Ticket) ticket).decision()).isNull());
    }

    @Test
    void aMillionKeysLeaveNothingBehind() {
        Limiter limiter = Limiter.of(semaphore(8).queueSize(8).build());
        Deque<Admission> open = new ArrayDeque<>();
        for (int i = 0; i < 1_000_000; i++) {
            open.add(limiter.acquire(Priority.NORMAL, Integer.toString(i)));
            if (open.size() > 16) {
                Limiters.giveBack(open.remove());
            }
        }
        assertThat(rememberedKeys(limiter)).isBetween(1, 16);
        open.forEach(Limiters::giveBack);
        assertIdle(limiter);
    }

    private void queue(Limiter limiter, Priority priority, String key, String label) {
        Ticket ticket = (Ticket) limiter.acquire(priority, key);
        ticket.onDecision(() -> {
            order.add(label);
            granted.add((Permit) ticket.decision());
        });
    }

    private void finishAll(Limiter limiter) {
        while (!granted.isEmpty()) {
            granted.remove().close();
        }
        assertIdle(limiter);
    }
}
