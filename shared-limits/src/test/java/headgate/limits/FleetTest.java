package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.fixed;
import static headgate.limits.Limiters.permits;
import static headgate.limits.Limiters.semaphore;
import static headgate.limits.Limiters.tickets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import headgate.limits.LeaseStore.Claim;
import headgate.limits.LeaseStore.Grant;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One member's side of a fleet. */
class FleetTest {
    private final FakeStore store = new FakeStore();

    @Test
    void anIdleMemberHoldsNothing() {
        FleetStatus status = join(semaphore(12)).status().fleet();
        assertThat(status.connected()).isTrue();
        assertThat(status.leased()).isZero();
    }

    @Test
    void aBulkheadWaitsForOneClaimAndRefusesWhatItDoesNotBring() {
        Limiter limiter = join(bulkhead(12));
        store.offer(5);
        List<Ticket> burst = tickets(limiter, 12);
        assertThat(limiter.acquire()).as("beyond any lease").isEqualTo(Refusal.LIMIT_REACHED);

        store.pass(1);

        assertThat(store.claims).hasSize(1);
        assertThat(burst.subList(0, 5)).map(Ticket::decision).hasOnlyElementsOfType(Permit.class);
        assertThat(burst.subList(5, 12)).map(Ticket::decision).containsOnly(Refusal.LIMIT_REACHED);
    }

    @Test
    void aTimeoutOfZeroStillWaitsForTheClaim() {
        Limiter limiter = join(semaphore(12).queueTimeout(Duration.ZERO));
        Ticket call = (Ticket) limiter.acquire(Priority.NORMAL, null, 0);
        store.pass(1);
        assertThat(call.decision()).isInstanceOf(Permit.class);
    }

    @Test
    void aSmallQueueIsKeptWhenTheClaimFallsShort() {
        Limiter limiter = join(semaphore(12).queueSize(2));
        store.offer(5);
        List<Ticket> burst = tickets(limiter, 9);
        store.pass(1);
        assertThat(burst.subList(5, 9))
                .map(Ticket::decision)
                .containsExactly(null, null, Refusal.QUEUE_FULL, Refusal.QUEUE_FULL);
    }

    @Test
    void aFullFleetIsNotAskedForEachRefusal() {
        Limiter limiter = join(bulkhead(12));
        store.offer(0);
        tickets(limiter, 1);
        for (int i = 0; i < 1000; i++) {
            store.pass(1);
            assertThat(limiter.acquire()).isEqualTo(Refusal.LIMIT_REACHED);
        }
        assertThat(store.claims).hasSizeBetween(9, 11);
        assertThat(store.claims.getLast().need()).as("refusals are demand").isEqualTo(12);
    }

    @Test
    void callsWithinTheLeaseNeverWaitAndIdlePermitsGoBack() {
        Limiter limiter = join(bulkhead(1000));
        List<Ticket> first = tickets(limiter, 1);
        store.pass(1);
        first.forEach(Ticket::cancel);
        for (int i = 0; i < 3000; i++) {
            permits(limiter, 10).forEach(Permit::close);
            store.pass(1);
        }
        assertThat(store.claims).hasSizeBetween(3, 4);

        store.pass(2100);
        assertThat(store.claims.getLast()).extracting(Claim::need, Claim::using).containsExactly(0, 0);
    }

    @Test
    void aSmallerGrantCutsNothingOffAndIsReportedAsCallsEnd() {
        Limiter limiter = join(semaphore(12));
        List<Ticket> calls = tickets(limiter, 30);
        store.pass(1);
        store.offer(4);
        store.pass(2000);
        assertThat(store.claims.getLast().using()).isEqualTo(12);

        calls.subList(0, 12).forEach(Ticket::cancel);
        store.pass(100);

        assertThat(limiter.status().inFlight()).isEqualTo(4);
        assertThat(store.claims.getLast().using()).isEqualTo(4);
    }

    @Test
    void withoutTheStoreItRunsOnTheFallbackAndThenRejoins() {
        Limiter limiter = join(semaphore(12));
        store.answer = _ -> {
            throw new IllegalStateException("connection refused");
        };
        tickets(limiter, 30);
        store.pass(20_000);
        assertThat(limiter.status().inFlight()).isEqualTo(4);
        assertThat(limiter.status().fleet().connected()).isFalse();
        assertThat(store.claims).as("one try a second").hasSizeBetween(19, 21);

        store.offer(12);
        store.pass(1100);
        assertThat(limiter.status().inFlight()).isEqualTo(12);
        assertThat(limiter.status().fleet().connected()).isTrue();
    }

    @Test
    void aSilentStoreIsGivenUpBeforeABulkheadsCallIs() {
        Limiter limiter = join(bulkhead(12));
        store.answer = _ -> null;
        Ticket call = (Ticket) limiter.acquire();
        store.pass(950);
        assertThat(call.decision()).isInstanceOf(Permit.class);
    }

    @Test
    void aStoreThatLostItsDataMeansTheFallbackToo() {
        Limiter limiter = join(semaphore(12));
        store.answer = _ -> new Grant(0, 1, true, 2, true);
        tickets(limiter, 30);
        store.pass(1);
        assertThat(limiter.status().inFlight()).isEqualTo(4);
        assertThat(limiter.status().fleet().connected()).isFalse();
    }

    @Test
    void aLeaseIsNotTrustedAfterALongPause() {
        Limiter limiter = join(semaphore(12));
        tickets(limiter, 12);
        store.pass(1);
        store.freeze(7000);
        store.pass(0);
        assertThat(limiter.status().limit()).isEqualTo(4);
    }

    @Test
    void aGradientLeasesNoMoreThanItsOwnLimit() {
        Limiter limiter =
                join(LimitSpec.builder(Policy.GRADIENT).initialConcurrent(10).maxConcurrent(12));
        store.offer(6);
        tickets(limiter, 30);
        store.pass(1);
        assertThat(store.claims.getFirst().need()).isEqualTo(10);
        assertThat(limiter.status().inFlight()).isEqualTo(6);
    }

    @Test
    void observeModeNeverWaitsForTheStore() {
        Limiter limiter = join(bulkhead(8).mode(Mode.OBSERVE));
        permits(limiter, 40);
        store.pass(1);
        assertThat(limiter.status().wouldRefuse()).isEqualTo(32);
        assertThat(store.claims.getLast().using()).isEqualTo(8);
    }

    @Test
    void aClosedLimiterServesItsCallsThenLeavesAndALateCallStillGetsIn() {
        Limiter limiter = join(semaphore(12));
        for (int round = 0; round < 2; round++) {
            Ticket call = (Ticket) limiter.acquire();
            limiter.close();
            store.pass(10_000);
            assertThat(call.decision()).isInstanceOf(Permit.class);
            assertThat(store.claims.getLast().using()).isEqualTo(1);

            call.cancel();
            store.pass(300);
            assertThat(store.claims.getLast())
                    .extracting(Claim::need, Claim::using)
                    .containsExactly(0, 0);
            assertThat(store.isQuiet()).isTrue();
            assertIdle(limiter);
        }
    }

    @Test
    void leavingTheFleetGivesEverythingBackAndJoiningDeclaresWhatRuns() {
        Limiter limiter = join(semaphore(12));
        store.offer(4);
        tickets(limiter, 30);
        store.pass(1);

        limiter.reconfigure(semaphore(12).build());
        store.pass(300);
        assertThat(limiter.status().inFlight()).isEqualTo(12);
        assertThat(limiter.status().fleet()).isNull();
        assertThat(store.claims.getLast().using()).isZero();
        assertThat(store.isQuiet()).isTrue();

        limiter.reconfigure(semaphore(12).scope(Scope.FLEET).build());
        store.pass(1);
        assertThat(store.claims.getLast().using()).isEqualTo(12);
    }

    @Test
    void aClosedStoreLeavesTheFallback() {
        Limiter limiter = join(bulkhead(12));
        store.close();
        store.pass(200);
        permits(limiter, 4);
        assertThat(limiter.acquire()).isEqualTo(Refusal.LIMIT_REACHED);
    }

    @Test
    void aFleetNeedsAStore() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Limiter.of(semaphore(1).scope(Scope.FLEET).build()))
                .withMessageContaining("needs a store");
    }

    private static LimitSpec.Builder bulkhead(int limit) {
        return fixed(Policy.BULKHEAD, limit).queueSize(0);
    }

    private Limiter join(LimitSpec.Builder spec) {
        store.offer(Integer.MAX_VALUE);
        Limiter limiter = Limiter.builder(
                        spec.scope(Scope.FLEET).fallbackConcurrent(4).build())
                .clock(store::now)
                .store(store)
                .build();
        store.pass(1);
        store.claims.clear();
        return limiter;
    }
}
