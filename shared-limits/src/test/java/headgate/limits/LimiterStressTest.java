package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.fixed;
import static headgate.limits.Limiters.permits;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Races on real threads. A lost wake-up shows as a timeout, since these waiters would wait for an hour. */
@Timeout(180)
class LimiterStressTest {
    private static final int LIMIT = 3;
    private static final int THREADS = 6;
    private static final int ROUNDS = 2_000;
    private static final List<Policy> LIMITED = List.of(Policy.BULKHEAD, Policy.SEMAPHORE, Policy.GRADIENT);

    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    private interface Round {
        void play(Random random) throws Exception;
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void grantAgainstCancelExpiryAndDisplacement(Policy policy) throws Exception {
        Limiter limiter = Limiter.of(fixed(policy, LIMIT).queueSize(2).build());
        AtomicInteger undecided = new AtomicInteger();
        race(random -> {
            Admission admission =
                    limiter.acquire(List.of(Priority.values()).get(random.nextInt(4)), "key" + random.nextInt(3));
            if (admission instanceof Ticket ticket) {
                undecided.incrementAndGet();
                ticket.onDecision(undecided::decrementAndGet);
                switch (random.nextInt(3)) {
                    case 0 -> ticket.cancel();
                    case 1 -> ticket.expire();
                    default -> {}
                }
                admission = ticket.await();
            }
            work(admission);
        });
        assertThat(undecided).as("tickets less callbacks").hasValue(0);
        assertWhole(limiter);
    }

    @Test
    void releaseAgainstReconfigure() throws Exception {
        Limiter limiter = Limiter.of(fixed(Policy.SEMAPHORE, LIMIT).build());
        race(random -> {
            Admission admission = limiter.acquire();
            if (random.nextInt(8) == 0) {
                limiter.reconfigure(fixed(LIMITED.get(random.nextInt(3)), 1 + random.nextInt(LIMIT))
                        .build());
            }
            work(admission instanceof Ticket ticket ? ticket.await() : admission);
        });
        limiter.reconfigure(fixed(limiter.spec().policy(), LIMIT).build());
        assertWhole(limiter);
    }

    private void work(Admission admission) {
        if (admission instanceof Permit permit) {
            peak.accumulateAndGet(inside.incrementAndGet(), Math::max);
            permit.sample(Outcome.SUCCESS, 1_000_000);
            // Lets others run while the permit is held, so that they queue even on one core.
            LockSupport.parkNanos(1);
            inside.decrementAndGet();
            permit.close();
        }
    }

    private void assertWhole(Limiter limiter) {
        assertThat(peak.get()).isBetween(1, LIMIT);
        assertIdle(limiter);
        permits(limiter, LIMIT);
        assertThat(limiter.acquire()).isInstanceOf(Ticket.class);
    }

    private static void race(Round round) throws Exception {
        List<Callable<Void>> players = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Random random = new Random(seed);
            players.add(() -> {
                for (int i = 0; i < ROUNDS; i++) {
                    round.play(random);
                }
                return null;
            });
        }
        try (var threads = Executors.newFixedThreadPool(THREADS)) {
            for (Future<Void> player : threads.invokeAll(players)) {
                player.get();
            }
        }
    }
}
