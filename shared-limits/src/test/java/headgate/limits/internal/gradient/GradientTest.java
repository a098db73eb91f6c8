package headgate.limits.internal.gradient;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Mode;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Policy;
import headgate.limits.Refusal;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unless a test says otherwise, the service has 16 workers and takes 50 ms: about 310 calls a second. */
class GradientTest {
    private static final double HEALTHY = 200;
    private static final double FLOOD = 900;

    private static LimitSpec.Builder gradient() {
        return LimitSpec.builder(Policy.GRADIENT);
    }

    private static Bench warm(LimitSpec.Builder spec) {
        Bench bench = new Bench(spec);
        bench.arrivals(HEALTHY, 5);
        return bench;
    }

    private static Bench flooded(LimitSpec.Builder spec) {
        Bench bench = warm(spec);
        bench.arrivals(FLOOD, 4);
        return bench;
    }

    @ParameterizedTest
    @ValueSource(doubles = {2, 50, 2000})
    void aStartBeforeABusyHealthyServiceShedsNothing(double millis) {
        Bench bench = new Bench(gradient());
        bench.workers = 200;
        bench.millis = millis;

        bench.arrivals(120_000 / millis, millis / 50);

        assertThat(bench.shed).isZero();
        assertThat(bench.served).isGreaterThan(2000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 600})
    void aBurstReachesASlowServiceWhateverQuietCameBefore(int earlierCalls) {
        Bench bench = new Bench(gradient());
        bench.workers = 200;
        bench.millis = 1000;
        for (int i = 0; i < earlierCalls; i++) {
            bench.burst(1, 3);
        }

        bench.burst(100, 3);

        assertThat(bench.served).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.25})
    void aFloodIsHeldJustAboveTheWorkersAndTheStatusSaysWhy(double sigma) {
        Bench bench = new Bench(gradient());
        bench.sigma = sigma;
        assertThat(bench.status().baselineNanos()).isZero();
        bench.arrivals(FLOOD, 4);

        bench.arrivals(FLOOD, 5);

        assertThat(bench.served).isGreaterThan(1500);
        assertThat(bench.peak).isBetween(16, 28);
        assertThat(bench.status().phase()).isEqualTo("cruise");
        assertThat(bench.status().reason()).contains("latency");
        assertThat(bench.baselineMillis()).isBetween(45.0, 56.0);
        assertThat(bench.status().latencyNanos()).isBetween(45_000_000L, 80_000_000L);
    }

    @Test
    void theLimitFollowsCapacityDownAndUpAndOpensAfterwards() {
        Bench bench = flooded(gradient());
        bench.workers = 6;
        bench.arrivals(FLOOD, 5);
        assertThat(bench.limit()).isBetween(6, 11);

        bench.workers = 32;
        bench.arrivals(FLOOD, 5);
        assertThat(bench.limit()).isBetween(32, 48);

        bench.arrivals(HEALTHY, 15);
        assertThat(bench.status().phase()).isEqualTo("open");
    }

    @Test
    void aSlowerServiceWithRoomGetsANewBaseline() {
        Bench bench = warm(gradient());
        bench.workers = 200;
        bench.millis = 300;
        bench.arrivals(HEALTHY, 6);

        bench.arrivals(HEALTHY, 5);

        assertThat(bench.shed).isZero();
        assertThat(bench.baselineMillis()).isBetween(260.0, 340.0);
    }

    @ParameterizedTest
    @ValueSource(doubles = {100, 200, 400})
    void aServiceThatSuddenlySlowsWhileOverloadedStaysBusy(double millis) {
        Bench bench = flooded(gradient());
        bench.millis = millis;
        bench.arrivals(FLOOD, 6);

        bench.arrivals(FLOOD, 20);

        assertThat(bench.served).isGreaterThan((int) (0.95 * 20 * bench.capacity()));
        assertThat(bench.limit()).isBetween(16, 26);
    }

    @Test
    void aServiceThatKeepsSlowingWhileOverloadedStaysBusy() {
        Bench bench = flooded(gradient());
        double served = 0;
        double possible = 0;
        for (int second = 0; second < 40; second++) {
            bench.millis *= 1.035;
            bench.arrivals(FLOOD, 1);
            served += bench.served;
            possible += bench.capacity();
        }

        assertThat(served / possible).isGreaterThan(0.92);
        assertThat(bench.limit()).isLessThan(30);
    }

    @Test
    void aFewAnswersASecondAreEnoughToLearnFrom() {
        Bench bench = new Bench(gradient());
        bench.workers = 4;
        bench.millis = 1000;
        bench.arrivals(2, 10);
        bench.arrivals(12, 15);

        bench.arrivals(12, 30);

        assertThat(bench.served).isGreaterThan((int) (0.9 * 30 * bench.capacity()));
        assertThat(bench.limit()).isBetween(4, 7);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theSmallestLimitsRiseAgain(int workers) {
        for (int seconds = 10; seconds < 20; seconds++) {
            Bench bench = new Bench(gradient());
            bench.workers = workers;
            bench.arrivals(200, seconds);

            bench.workers = 8;
            bench.arrivals(200, 10);

            assertThat(bench.limit()).isGreaterThanOrEqualTo(7);
        }
    }

    @Test
    void aQueueThatKeepsLosingIsCutShortEvenIfEveryCallFailsQuickly() {
        LimitSpec spec = gradient().build();
        GradientPolicy policy = new GradientPolicy(spec, spec.initialConcurrent(), () -> 0);
        for (int i = 0; i < 600; i++) {
            policy.onSample(Outcome.SUCCESS, 200_000_000, 200_000_000, 3, 3, 0);
        }
        int limit = policy.limit();

        for (int i = 0; i < 100; i++) {
            policy.onShed(Refusal.QUEUE_TIMEOUT);
            policy.onSample(Outcome.FAILED, 5_000_000, 5_000_000, limit, limit, 80);
        }

        assertThat(policy.overloadWaitNanos()).isBetween(90_000_000L, 110_000_000L);
        assertThat(policy.limit()).isEqualTo(limit);
    }

    @Test
    void aShortFreezeShedsNothingAndLetsFewCallsPileUp() {
        Bench bench = warm(gradient());
        bench.freeze(0.4);

        bench.arrivals(HEALTHY, 3);

        assertThat(bench.shed).isZero();
        assertThat(bench.peak).isLessThan(60);
    }

    @Test
    void timeoutsBringTheLimitDownEvenBeforeAnyAnswer() {
        Limiter limiter = Limiter.of(gradient().initialConcurrent(64).build());
        for (int i = 0; i < 100; i++) {
            report(limiter, Outcome.TIMED_OUT, 30_000_000_000L);
        }
        assertThat(limiter.status().limit()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"FAILED", "OVERLOADED"})
    void fastErrorsThatStrikeAnyCallMoveNeitherBaselineNorLimit(Outcome error) {
        Bench bench = warm(gradient());
        bench.error = error;
        bench.errorShare = 0.5;

        bench.arrivals(HEALTHY, 10);

        assertThat(bench.shed).isZero();
        assertThat(bench.baselineMillis()).isBetween(45.0, 56.0);
    }

    @Test
    void aServiceThatRefusesAsItFillsIsKeptJustFull() {
        Bench bench = warm(gradient());
        bench.backlog = 0;
        bench.arrivals(FLOOD, 4);

        bench.arrivals(FLOOD, 5);

        assertThat(bench.served).isGreaterThan(1450);
        assertThat(bench.turnedAway).isLessThan(bench.shed / 10);
        assertThat(bench.status().reason()).contains("refus");
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 64, 256})
    void aFixedSetOfCallersWaitsForAQuickServiceAndIsNotRefused(int callers) {
        Bench bench = new Bench(gradient());
        bench.workers = 2;
        bench.millis = 0.5;

        bench.callers(callers, 3);

        assertThat(bench.shed).isZero();
        assertThat(bench.served).isGreaterThan(10_000);
    }

    @Test
    void aFloodOnAQuickServiceIsStillShedAtOnce() {
        Bench bench = new Bench(gradient());
        bench.workers = 2;
        bench.millis = 1;

        bench.arrivals(4000, 3);

        assertThat(bench.served).isGreaterThan(5300);
        assertThat(bench.limiter.status().queued()).isLessThan(200);
    }

    @Test
    void aGivenFirstLimitHoldsUntilThereAreAnswers() {
        Bench bench = new Bench(gradient().initialConcurrent(20));
        bench.workers = 200;
        bench.millis = 5000;

        bench.burst(100, 1);

        assertThat(bench.peak).isEqualTo(20);
    }

    @Test
    void aLimitAtItsCeilingSaysSoAndStillFollowsTheServiceDown() {
        Bench bench = new Bench(gradient().maxConcurrent(12));
        bench.arrivals(FLOOD, 10);
        assertThat(bench.peak).isEqualTo(12);
        assertThat(bench.limiter.status().atCeiling()).isTrue();

        bench.workers = 3;
        bench.arrivals(FLOOD, 12);

        assertThat(bench.limit()).isBetween(3, 6);
        assertThat(bench.limiter.status().atCeiling()).isFalse();
    }

    @Test
    void aFloorHoldsAndTheBaselineIsMeasuredAfreshOnceItGoes() {
        Bench bench = new Bench(gradient().minConcurrent(64));
        bench.arrivals(FLOOD, 15);
        assertThat(bench.limit()).isGreaterThanOrEqualTo(64);

        bench.limiter.reconfigure(gradient().build());
        bench.arrivals(FLOOD, 8);

        assertThat(bench.limit()).isBetween(16, 26);
    }

    @Test
    void aReloadKeepsWhatWasLearned() {
        Bench bench = flooded(gradient());
        int limit = bench.limit();
        var learned = bench.status();

        bench.limiter.reconfigure(gradient().maxConcurrent(100).queueSize(50).build());

        assertThat(bench.limit()).isEqualTo(limit);
        assertThat(bench.status()).isEqualTo(learned);
    }

    @Test
    void observingRefusesNothingAndEstimatesTheExcessUntilItIsEnforced() {
        Bench bench = warm(gradient().mode(Mode.OBSERVE));
        assertThat(bench.limiter.status().wouldRefuse()).isZero();

        bench.arrivals(600, 3);
        assertThat(bench.shed).isZero();
        assertThat(bench.status().phase()).isEqualTo("watch");
        assertThat(bench.limiter.status().wouldRefuse()).isBetween(600L, 1800L);

        bench.limiter.reconfigure(gradient().build());
        bench.arrivals(600, 10);
        assertThat(bench.limit()).isBetween(16, 26);
    }

    @Test
    void observingSoonStopsCountingWhenTheServiceIsMerelySlower() {
        Bench bench = warm(gradient().mode(Mode.OBSERVE));
        bench.workers = 200;
        bench.millis = 200;
        bench.arrivals(HEALTHY, 15);
        long counted = bench.limiter.status().wouldRefuse();

        bench.arrivals(HEALTHY, 5);

        assertThat(bench.limiter.status().wouldRefuse()).isEqualTo(counted);
    }

    @Test
    void noSamplesHoweverWildTakeTheLimitOutOfBounds() {
        SplittableRandom random = new SplittableRandom(1);
        long[] latencies = {0, 1, 1000, 50_000_000, Long.MAX_VALUE};
        List<Outcome> outcomes = List.of(Outcome.values());
        long[] now = {0};
        for (Mode mode : Mode.values()) {
            LimitSpec spec =
                    gradient().minConcurrent(2).maxConcurrent(300).mode(mode).build();
            GradientPolicy policy = new GradientPolicy(spec, spec.initialConcurrent(), () -> now[0] += 1_000_000);
            for (int spell = 0; spell < 1000; spell++) {
                long latency = latencies[random.nextInt(latencies.length)];
                Outcome outcome = outcomes.get(random.nextInt(outcomes.size()));
                int level = 1 + random.nextInt(policy.limit());
                for (int i = random.nextInt(200); i > 0; i--) {
                    policy.onSample(outcome, latency, latency, level, level, spell % 3 * level);
                }
                policy.makeRoom();
                assertThat(policy.limit()).isBetween(2, 300);
                assertThat(policy.overloadWaitNanos()).isNotNegative();
                assertThat(policy.gradient().baselineNanos()).isNotNegative();
            }
        }
    }

    private static void report(Limiter limiter, Outcome outcome, long nanos) {
        try (Permit permit = (Permit) limiter.acquire()) {
            permit.sample(outcome, nanos);
        }
    }
}
