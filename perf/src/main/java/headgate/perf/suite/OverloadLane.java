package headgate.perf.suite;

import headgate.perf.load.Arrivals;
import headgate.perf.load.LimitedService;
import headgate.perf.load.LoadThread;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Tally;
import headgate.perf.load.Target;
import headgate.perf.results.Overload;
import headgate.perf.results.Overload.Moment;
import headgate.perf.results.Rounds;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** One policy in one scenario for one round: a pool, a service and a load of its own. */
final class OverloadLane implements AutoCloseable {
    static final Duration DEADLINE = Duration.ofSeconds(1);
    static final Duration TICK = Duration.ofMillis(500);
    static final double TICK_SECONDS = TICK.toMillis() / 1000.0;

    private final Key key;
    private final OverloadSuite suite;
    private final LimitedService service;
    private final Spans spans;
    private final OpenLoop load;
    private final List<Optional<Integer>> limits = new ArrayList<>();

    /** Each round has pools of its own, so that no gradient starts with what it learned before. */
    record Key(Upset upset, String policy, int round) {
        String pool() {
            return upset.name().replace(' ', '-') + "-" + policy + "-" + round;
        }
    }

    /** Starts the load. */
    OverloadLane(Key key, OverloadSuite suite, LimitedService service, URI gateway, LoadThread thread) {
        this.key = key;
        this.suite = suite;
        this.service = service;
        spans = new Spans(TICK, suite.ticks());
        service.resize(Upset.HEALTHY);
        double changeAt = suite.ticksBefore() * TICK_SECONDS;
        Arrivals arrivals = Arrivals.random(
                second -> second < changeAt
                        ? key.upset().rateBefore()
                        : key.upset().rateAfter(),
                TICK.multipliedBy(suite.ticks()));
        load = OpenLoop.start(thread, new Target(gateway.resolve("/" + key.pool())), arrivals, DEADLINE, spans);
    }

    Key key() {
        return key;
    }

    void change() {
        service.resize(key.upset().after());
    }

    void noteLimit(JsonNode status) {
        JsonNode limit = status.path("pools").path(key.pool()).path("limit").path("limit");
        limits.add(key.policy().equals("none") ? Optional.empty() : Optional.of(limit.asInt()));
    }

    void await() throws InterruptedException {
        load.await();
    }

    double lagMillis() {
        return load.lagMillis();
    }

    boolean drownedWhileHealthy() {
        return IntStream.range(0, suite.ticksBefore())
                .anyMatch(tick -> spans.get(tick).count(Outcome.LATE) > 0);
    }

    @Override
    public void close() {
        load.close();
        service.dropBacklog();
    }

    /** Sums up the rounds of one engine, policy and scenario. */
    static Overload.Run summarise(String engine, List<OverloadLane> rounds) {
        OverloadLane last = rounds.getLast();
        return new Overload.Run(
                engine,
                last.key.policy(),
                Rounds.of(rounds, OverloadLane::goodputPercent),
                Rounds.of(rounds, lane -> lane.afterChange().millisAt(50)),
                Rounds.of(rounds, lane -> lane.afterChange().millisAt(99)),
                Rounds.of(rounds, OverloadLane::refusedPercent),
                IntStream.range(0, last.suite.ticks()).mapToObj(last::moment).toList());
    }

    private Tally afterChange() {
        return spans.from(suite.ticksBefore());
    }

    private double goodputPercent() {
        Tally tally = afterChange();
        double possible =
                Math.min((double) tally.total(), key.upset().after().perSecond() * suite.ticksAfter() * TICK_SECONDS);
        return Math.min(100, 100 * tally.count(Outcome.OK) / possible);
    }

    private double refusedPercent() {
        Tally tally = afterChange();
        return 100.0 * tally.count(Outcome.REFUSED) / tally.total();
    }

    private Moment moment(int tick) {
        Tally tally = spans.get(tick);
        return new Moment(
                (tick + 1) * TICK_SECONDS,
                tally.count(Outcome.OK) / TICK_SECONDS,
                tally.millisAt(50),
                limits.get(tick));
    }
}
