package headgate.perf.suite;

import headgate.perf.load.Arrivals;
import headgate.perf.load.Grpc;
import headgate.perf.load.LimitedService;
import headgate.perf.load.LoadThread;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Protocol;
import headgate.perf.load.Request;
import headgate.perf.load.Tally;
import headgate.perf.load.Target;
import headgate.perf.load.Work;
import headgate.perf.results.Overload;
import headgate.perf.results.Overload.Moment;
import headgate.perf.results.Rounds;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One policy in one scenario for one round: a pool, a service and a load of its own. */
final class OverloadLane implements AutoCloseable {
    static final Duration TICK = Duration.ofMillis(500);
    static final double TICK_SECONDS = TICK.toMillis() / 1000.0;

    private final LaneKey key;
    private final OverloadSuite suite;
    private final LimitedService service;
    private final Spans spans;
    private final List<OpenLoop> loads = new ArrayList<>();
    private final List<Optional<Integer>> limits = new ArrayList<>();

    /** Starts the load, on paths below {@code entrance}. */
    OverloadLane(LaneKey key, OverloadSuite suite, LimitedService service, URI entrance, LoadThread thread) {
        this.key = key;
        this.suite = suite;
        this.service = service;
        spans = new Spans(TICK, suite.ticks());
        service.resize(key.upset().before());
        double changeAt = suite.ticksBefore() * TICK_SECONDS;
        for (Upset.Flow flow : key.upset().flows()) {
            Arrivals arrivals = Arrivals.random(
                    second -> second < changeAt ? flow.rateBefore() : flow.rateAfter(),
                    TICK.multipliedBy(suite.ticks()),
                    loads.size() + 1L);
            loads.add(OpenLoop.start(
                    thread, target(entrance, flow.work()), arrivals, key.upset().deadline(), spans));
        }
    }

    private Target target(URI entrance, Work work) {
        if (work != Work.GRPC) {
            return new Target(URI.create(entrance + work.path()));
        }
        Request call = Grpc.call(key.upset().deadline()).below(entrance.getPath());
        return new Target(entrance, List.of(call), Protocol.HTTP2, Optional.empty());
    }

    LaneKey key() {
        return key;
    }

    void change() {
        service.resize(key.upset().after());
    }

    void noteLimit(Optional<Integer> limit) {
        limits.add(limit);
    }

    void await() throws InterruptedException {
        for (OpenLoop load : loads) {
            load.await();
        }
    }

    double lagMillis() {
        return Rounds.of(loads, OpenLoop::lagMillis).high();
    }

    /** A rival's limit need not suit the service before the change, so its timeouts say nothing of the machine. */
    boolean drownedWhileHealthy() {
        return !key.policy().equals(RivalsTurn.POLICY)
                && IntStream.range(0, suite.ticksBefore())
                        .anyMatch(tick -> spans.get(tick).count(Outcome.LATE) > 0);
    }

    @Override
    public void close() {
        loads.forEach(OpenLoop::close);
        service.dropBacklog();
    }

    /** Sums up the rounds of one key. */
    static Overload.Run summarise(List<OverloadLane> rounds) {
        OverloadLane last = rounds.getLast();
        return new Overload.Run(
                last.key.proxy(),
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
                Math.min((double) tally.total(), key.upset().mostPerSecond() * suite.ticksAfter() * TICK_SECONDS);
        return Math.min(100, 100 * tally.count(Outcome.OK) / Math.max(1, possible));
    }

    private double refusedPercent() {
        Tally tally = afterChange();
        return 100.0 * tally.count(Outcome.REFUSED) / Math.max(1, tally.total());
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
