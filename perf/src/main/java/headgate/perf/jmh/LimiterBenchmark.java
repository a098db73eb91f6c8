package headgate.perf.jmh;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import headgate.limits.CallTimer;
import headgate.limits.LimitSpec;
import headgate.limits.Limiter;
import headgate.limits.Outcome;
import headgate.limits.Permit;
import headgate.limits.Policy;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One acquire, sample and release with permits to spare, beside Netflix's {@code SimpleLimiter}. All threads share one
 * limiter; {@code -t 2} shows contention.
 *
 * <p>Netflix's limiter times each call itself, even under a fixed limit. So that the rows compare, ours read the clock
 * twice as well.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@State(Scope.Benchmark)
public class LimiterBenchmark {
    private static final int LIMIT = 1000;
    /** Keeps an adaptive limit above the number of threads, whatever it makes of these latencies. */
    private static final int FLOOR = 64;

    private final Limiter bulkhead = limiter(Policy.BULKHEAD);
    private final Limiter semaphore = limiter(Policy.SEMAPHORE);
    private final Limiter gradient = limiter(Policy.GRADIENT);
    private final Limiter nearlyFull = nearlyFull();
    private final SimpleLimiter<String> netflixFixed = netflix(FixedLimit.of(LIMIT));
    private final SimpleLimiter<String> netflixGradient2 = netflix(Gradient2Limit.newBuilder()
            .minLimit(FLOOR)
            .initialLimit(FLOOR)
            .maxConcurrency(LIMIT)
            .build());

    @Benchmark
    public Permit bulkhead() {
        return call(bulkhead);
    }

    @Benchmark
    public Permit semaphore() {
        return call(semaphore);
    }

    @Benchmark
    public Permit gradient() {
        return call(gradient);
    }

    /** As the gateway calls it. At this pace the limiter learns from one answer in 64. */
    @Benchmark
    public Permit gradientTimed() {
        return timedCall(gradient);
    }

    /** Near its limit it learns from every answer, as it does whenever under 20,000 come in a second. */
    @Benchmark
    public Permit gradientTimedNearLimit() {
        return timedCall(nearlyFull);
    }

    @Benchmark
    public Object netflixFixed() {
        return call(netflixFixed);
    }

    @Benchmark
    public Object netflixGradient2() {
        return call(netflixGradient2);
    }

    private static Permit call(Limiter limiter) {
        try (Permit permit = (Permit) limiter.acquire()) {
            long start = System.nanoTime();
            permit.sample(Outcome.SUCCESS, System.nanoTime() - start);
            return permit;
        }
    }

    private static Permit timedCall(Limiter limiter) {
        try (Permit permit = (Permit) limiter.acquire()) {
            CallTimer timer = permit.time("GET /products/42?colour=blue");
            timer.sent();
            timer.received();
            timer.finish(Outcome.SUCCESS);
            return permit;
        }
    }

    private static Limiter nearlyFull() {
        Limiter limiter = Limiter.of(LimitSpec.builder(Policy.GRADIENT)
                .minConcurrent(LIMIT)
                .maxConcurrent(LIMIT)
                .build());
        for (int held = 0; held < LIMIT - FLOOR; held++) {
            var _ = (Permit) limiter.acquire();
        }
        return limiter;
    }

    private static Object call(SimpleLimiter<String> limiter) {
        var listener = limiter.acquire("").orElseThrow();
        listener.onSuccess();
        return listener;
    }

    private static Limiter limiter(Policy policy) {
        return Limiter.of(LimitSpec.builder(policy)
                .minConcurrent(FLOOR)
                .maxConcurrent(LIMIT)
                .build());
    }

    private static SimpleLimiter<String> netflix(Limit limit) {
        return SimpleLimiter.newBuilder().limit(limit).build();
    }
}
