package headgate.perf.suite;

import headgate.perf.load.Tally;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overhead.Cost;
import headgate.perf.results.Overhead.Percentile;
import headgate.perf.results.Rounds;
import headgate.perf.rig.AllocationMeter;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Proxy;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One running contender of the overhead suite, and what has been measured of it. */
final class OverheadEntry {
    private static final List<Double> PERCENTILES = List.of(50.0, 90.0, 99.0, 99.9);

    private static final int TOLERABLE_LAG_MILLIS = 5;

    private final Contender contender;
    private final Proxy proxy;
    private final List<Double> startMillis;
    private final List<OverheadRound> rounds = new ArrayList<>();
    private final List<String> flags = new ArrayList<>();
    private Optional<Long> smallAllocation = Optional.empty();
    private Optional<Long> largeAllocation = Optional.empty();

    OverheadEntry(Contender contender, Proxy proxy, List<Double> startMillis) {
        this.contender = contender;
        this.proxy = proxy;
        this.startMillis = startMillis;
    }

    Contender contender() {
        return contender;
    }

    Proxy proxy() {
        return proxy;
    }

    void warmUp(Duration limit) throws IOException, InterruptedException {
        if (!contender.isJvm()) {
            FullLoad.run(proxy.uri(), FullLoad.RUN_UP);
        } else if (!WarmUp.untilSteady(proxy.uri(), proxy.child().usage(), limit)) {
            flags.add(Overhead.STILL_WARMING_UP);
        }
        proxy.child().checkAlive();
    }

    void measureRound(Duration span) throws IOException, InterruptedException {
        rounds.add(OverheadRound.measure(proxy.uri(), proxy.child().usage(), span));
        proxy.child().checkAlive();
    }

    void measureAllocation(AllocationMeter meter, Duration span) throws InterruptedException {
        try {
            smallAllocation = Optional.of(allocationPerRequest(meter, proxy.uri(), span));
            largeAllocation =
                    Optional.of(allocationPerRequest(meter, proxy.uri().resolve("/large"), span));
        } catch (IOException e) {
            flags.add("allocation could not be read: " + e.getMessage());
        }
    }

    Overhead.Proxy result(List<OverheadRound> direct) {
        List<Percentile> alone = percentiles(direct);
        List<Percentile> through = percentiles(rounds);
        return new Overhead.Proxy(
                contender.label(),
                contender.version(),
                contender.isEngine(),
                Rounds.of(startMillis, Double::doubleValue),
                Rounds.of(rounds, round -> round.residentMib().orElse(Double.NaN)),
                cost(rounds.stream().map(OverheadRound::small).toList(), smallAllocation),
                cost(rounds.stream().map(OverheadRound::large).toList(), largeAllocation),
                IntStream.range(0, PERCENTILES.size())
                        .mapToObj(i -> added(through.get(i), alone.get(i)))
                        .toList(),
                allFlags(direct));
    }

    static List<Percentile> percentiles(List<OverheadRound> rounds) {
        Tally all = new Tally();
        rounds.forEach(round -> all.add(round.latency()));
        return PERCENTILES.stream()
                .map(at -> new Percentile(
                        at,
                        all.millisAt(at),
                        Rounds.of(rounds, round -> round.latency().millisAt(at))))
                .toList();
    }

    private static Percentile added(Percentile through, Percentile alone) {
        double usual = alone.rounds().median();
        return new Percentile(
                through.percentile(),
                Math.max(0, through.millis() - alone.millis()),
                Rounds.of(through.rounds().values(), millis -> Math.max(0, millis - usual)));
    }

    private static Cost cost(List<FullLoad> loads, Optional<Long> allocation) {
        return new Cost(Rounds.of(loads, FullLoad::perSecond), Rounds.of(loads, FullLoad::cpuMicros), allocation);
    }

    private long allocationPerRequest(AllocationMeter meter, URI uri, Duration span)
            throws IOException, InterruptedException {
        long before = meter.allocatedBytes(proxy.child());
        long requests = FullLoad.run(uri, span);
        return (meter.allocatedBytes(proxy.child()) - before) / Math.max(1, requests);
    }

    private static double lagMillis(List<OverheadRound> rounds) {
        return Rounds.of(rounds, OverheadRound::lagMillis).high();
    }

    private List<String> allFlags(List<OverheadRound> direct) {
        List<String> all = new ArrayList<>(flags);
        boolean small = Rounds.of(rounds, round -> round.small().busy()).median() < FullLoad.SATURATED;
        boolean large = Rounds.of(rounds, round -> round.large().busy()).median() < FullLoad.SATURATED;
        if (small || large) {
            String bodies = small && large ? "both sizes" : small ? "1 KiB" : "1 MiB";
            all.add("at " + bodies + " the generator or a busy machine was the bottleneck, so its rate is a floor");
        }
        // With no figure in it, so that the report says it once for all. Added latency rests on the direct rounds too.
        if (Math.max(lagMillis(rounds), lagMillis(direct)) > TOLERABLE_LAG_MILLIS) {
            all.add("the generator fell over " + TOLERABLE_LAG_MILLIS
                    + " ms behind its schedule (p99), so added latency is rough");
        }
        long failed = rounds.stream().mapToLong(OverheadRound::failed).sum();
        if (failed > 0) {
            all.add(failed + " requests failed, were refused or timed out");
        }
        return all;
    }
}
