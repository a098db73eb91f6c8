package headgate.perf.simulate;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.AIMDLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import headgate.limits.LimitSpec;
import headgate.limits.Policy;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** The limiters that are compared. All run on their defaults. */
enum Contender {
    GRADIENT("Headgate's gradient, given no number", true),
    SEMAPHORE("Headgate's semaphore, sized to the service as it starts", false),
    BULKHEAD("Headgate's bulkhead, sized to the service as it starts", false),
    NONE("No limit", false),
    BEST_FIXED("The best fixed limit in hindsight, behind the gradient's queue", false),
    TEXTBOOK("limit x fastest / latest latency + 4, on every answer", true),
    NETFLIX_GRADIENT2("Netflix concurrency-limits: Gradient2, windowed", true),
    NETFLIX_VEGAS("Netflix concurrency-limits: Vegas, windowed", true),
    NETFLIX_AIMD("Netflix concurrency-limits: AIMD, windowed", true);

    /** An operator who knows the number of workers leaves this much room for bursts. */
    private static final double SIZING = 1.25;

    final String description;
    final boolean adaptive;

    Contender(String description, boolean adaptive) {
        this.description = description;
        this.adaptive = adaptive;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Tally play(Scenario scenario, long seed) {
        int sized = perReplica(scenario, SIZING * scenario.stages().getFirst().workers());
        return switch (this) {
            case GRADIENT -> headgate(scenario, seed, LimitSpec.builder(Policy.GRADIENT));
            case SEMAPHORE ->
                headgate(scenario, seed, LimitSpec.builder(Policy.SEMAPHORE).maxConcurrent(sized));
            case BULKHEAD ->
                headgate(scenario, seed, LimitSpec.builder(Policy.BULKHEAD).maxConcurrent(sized));
            case NONE -> headgate(scenario, seed, LimitSpec.builder(Policy.NONE));
            case BEST_FIXED -> bestFixed(scenario, seed);
            case TEXTBOOK -> Run.play(scenario, _ -> new TextbookGate(), seed);
            case NETFLIX_GRADIENT2 -> netflix(scenario, seed, Gradient2Limit::newDefault);
            case NETFLIX_VEGAS -> netflix(scenario, seed, VegasLimit::newDefault);
            case NETFLIX_AIMD -> netflix(scenario, seed, AIMDLimit.newBuilder()::build);
        };
    }

    /** Tries a few multiples of each number of workers that the service has, until one is all but perfect. */
    private static Tally bestFixed(Scenario scenario, long seed) {
        int[] limits = DoubleStream.of(SIZING, 1, 1.5, 2)
                .flatMap(multiple -> scenario.stages().stream().mapToDouble(stage -> multiple * stage.workers()))
                .mapToInt(limit -> perReplica(scenario, limit))
                .distinct()
                .toArray();
        Tally best = fixed(scenario, seed, limits[0]);
        for (int i = 1; i < limits.length && best.score() < 99.5; i++) {
            Tally next = fixed(scenario, seed, limits[i]);
            best = next.score() > best.score() ? next : best;
        }
        return best;
    }

    private static Tally fixed(Scenario scenario, long seed, int limit) {
        return headgate(
                scenario,
                seed,
                LimitSpec.builder(Policy.GRADIENT).minConcurrent(limit).maxConcurrent(limit));
    }

    private static int perReplica(Scenario scenario, double limit) {
        return (int) Math.max(1, Math.round(limit / scenario.replicas()));
    }

    private static Tally headgate(Scenario scenario, long seed, LimitSpec.Builder spec) {
        return Run.play(scenario, clock -> new HeadgateGate(spec.build(), clock), seed);
    }

    private static Tally netflix(Scenario scenario, long seed, Supplier<Limit> limit) {
        return Run.play(scenario, clock -> new NetflixGate(limit.get(), clock), seed);
    }
}
