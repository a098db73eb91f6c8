package headgate.limits;

import static headgate.limits.Limiters.assertIdle;
import static headgate.limits.Limiters.fixed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What parking does to a limiter's counts. */
class TimedPermitTest {
    private long now;

    private record Call(Permit permit, CallTimer timer) {}

    private Limiter limiter(LimitSpec.Builder spec) {
        return Limiter.builder(spec.build()).clock(() -> now).build();
    }

    private static Call subscribe(Admission admission) {
        Permit permit = (Permit) admission;
        CallTimer timer = permit.time("GET /events");
        timer.sent();
        timer.received();
        return new Call(permit, timer);
    }

    private void pass(long millis) {
        now += Duration.ofMillis(millis).toNanos();
    }

    @ParameterizedTest
    @EnumSource(names = {"BULKHEAD", "SEMAPHORE", "GRADIENT"})
    void aParkedCallMakesRoomAndCountsAgainOnceItFlows(Policy policy) {
        Limiter limiter = limiter(fixed(policy, 1).queueSize(0));
        Call idle = subscribe(limiter.acquire());
        assertThat(limiter.acquire()).isEqualTo(Refusal.LIMIT_REACHED);
        pass(1000);
        Permit next = (Permit) limiter.acquire();
        assertThat(limiter.status().parked()).isEqualTo(1);
        assertThat(limiter.status().inFlight()).isEqualTo(1);

        for (int token = 0; token < 6; token++) {
            pass(100);
            idle.timer.received();
        }
        assertThat(limiter.status().parked()).isZero();
        assertThat(limiter.status().streaming()).isEqualTo(1);
        assertThat(limiter.status().inFlight()).isEqualTo(2);
        next.close();
        assertThat(limiter.acquire()).isEqualTo(Refusal.LIMIT_REACHED);
        idle.permit.close();
        assertIdle(limiter);
        assertThat(limiter.status().admitted()).isEqualTo(2);
    }

    @Test
    void aWaiterIsAdmittedWhenTheCallBeforeItParksThoughNothingElseHappens() {
        Limiter limiter = limiter(fixed(Policy.SEMAPHORE, 1));
        subscribe(limiter.acquire());
        Ticket waiter = (Ticket) limiter.acquire();
        for (long left = waiter.nanosLeft(); waiter.decision() == null; left = waiter.nanosLeft()) {
            now += left;
        }
        assertThat(waiter.decision()).isInstanceOf(Permit.class);
        assertThat(Duration.ofNanos(now)).isLessThan(Duration.ofSeconds(2));
    }

    @Test
    void beyondTheBoundAnIdleCallKeepsItsPermit() {
        Limiter limiter = limiter(fixed(Policy.SEMAPHORE, LimiterCore.MAX_PARKED + 3));
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < LimiterCore.MAX_PARKED + 3; i++) {
            calls.add(subscribe(limiter.acquire()));
        }
        pass(1000);
        assertThat(limiter.status().parked()).isEqualTo(LimiterCore.MAX_PARKED);
        assertThat(limiter.status().inFlight()).isEqualTo(3);
        calls.forEach(call -> call.permit.close());
        assertIdle(limiter);
        assertThat(limiter.status().parked()).isZero();
    }

    @Test
    void aPermitHasOneTimer() {
        Call call = subscribe(limiter(fixed(Policy.GRADIENT, 1)).acquire());
        assertThatThrownBy(() -> call.permit.time("GET /")).hasMessage("this permit already has a timer");
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void noOrderOfEventsLosesOrMakesAPermit(Mode mode) {
        Random random = new Random(1);
        Policy[] policies = {Policy.BULKHEAD, Policy.SEMAPHORE, Policy.GRADIENT};
        Limiter limiter = limiter(fixed(Policy.SEMAPHORE, 4).queueSize(0).mode(mode));
        List<Call> open = new ArrayList<>();
        for (int step = 0; step < 30_000; step++) {
            pass(random.nextInt(40));
            if (open.size() < 8 && limiter.acquire(Priority.NORMAL, "key" + step % 3) instanceof Permit permit) {
                open.add(new Call(permit, permit.time("GET /" + (step % 2 == 0 ? "a" : "b"))));
            }
            Call call = open.get(random.nextInt(open.size()));
            switch (random.nextInt(40)) {
                case 0 -> call.timer.sending();
                case 1, 2, 3 -> call.timer.sent();
                case 4 -> call.timer.pause(random.nextBoolean());
                case 5 -> call.timer.finish(random.nextBoolean() ? Outcome.SUCCESS : Outcome.OVERLOADED);
                case 6 -> {
                    call.permit.close();
                    open.remove(call);
                }
                case 7 ->
                    limiter.reconfigure(fixed(policies[random.nextInt(3)], 4)
                            .queueSize(0)
                            .mode(mode)
                            .build());
                default -> call.timer.received();
            }
            LimiterStatus status = limiter.status();
            assertThat(status.inFlight() + status.parked()).isEqualTo(open.size());
        }
        open.forEach(call -> call.permit.close());
        assertIdle(limiter);
        assertThat(limiter.status().streaming()).isZero();
        assertThat(Limiters.permits(limiter, 4)).noneMatch(Permit::wouldRefuse);
    }
}
