package headgate.perf.suite;

import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.rig.FixedLimits;
import headgate.perf.rig.Lab;
import headgate.perf.rig.Proxy;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** nginx and HAProxy, each with several fixed limits in every scenario that it can carry. */
final class RivalsTurn implements OverloadTurn {
    static final String POLICY = "fixed";

    /** Limits whose goodput is within this many points of the best are told apart by their latency. */
    private static final double AS_GOOD = 1;

    private final Map<String, Proxy> proxies = new LinkedHashMap<>();
    private final List<LaneKey> keys = new ArrayList<>();
    private final List<String> notRun = new ArrayList<>();

    /** Starts those that are wanted and installed. */
    RivalsTurn(Bench bench, List<URI> services) throws InterruptedException {
        for (FixedLimits rival : FixedLimits.values()) {
            if (bench.includes().test(rival.label())) {
                start(bench.lab(), rival, services.subList(keys.size(), services.size()));
            }
        }
    }

    static int mostLanes() {
        return Stream.of(FixedLimits.values())
                .mapToInt(rival -> keys(rival).size())
                .sum();
    }

    /** The best of one rival's runs in one scenario, which are given by their limits. */
    static Overload.Rival best(Map<Integer, Overload.Run> runs) {
        double most =
                Rounds.of(runs.values(), run -> run.goodputPercent().median()).high();
        var best = runs.entrySet().stream()
                .filter(run -> run.getValue().goodputPercent().median() >= most - AS_GOOD)
                .min(Comparator.comparingDouble(
                        run -> run.getValue().p50Millis().median()))
                .orElseThrow();
        return new Overload.Rival(best.getKey(), runs.keySet().stream().sorted().toList(), best.getValue());
    }

    List<String> notRun() {
        return notRun;
    }

    @Override
    public String name() {
        return String.join(" and ", proxies.keySet());
    }

    @Override
    public List<LaneKey> keys() {
        return keys;
    }

    @Override
    public URI entrance(LaneKey key, int round) {
        return Objects.requireNonNull(proxies.get(key.proxy())).uri().resolve("/" + key.name());
    }

    @Override
    public Function<LaneKey, Optional<Integer>> limits(int round) throws IOException {
        for (Proxy proxy : proxies.values()) {
            proxy.child().checkAlive();
        }
        return key -> Optional.of(key.limit());
    }

    @Override
    public void close() {
        proxies.values().forEach(Proxy::close);
    }

    private void start(Lab lab, FixedLimits rival, List<URI> services) throws InterruptedException {
        List<LaneKey> own = keys(rival);
        List<FixedLimits.Gate> gates = IntStream.range(0, own.size())
                .mapToObj(i -> new FixedLimits.Gate(
                        own.get(i).name(),
                        services.get(i),
                        own.get(i).limit(),
                        own.get(i).upset().isGrpc()))
                .toList();
        try {
            proxies.put(rival.label(), rival.start(lab, gates));
            keys.addAll(own);
        } catch (IOException e) {
            notRun.add(e.getMessage());
        }
    }

    private static List<LaneKey> keys(FixedLimits rival) {
        return Upset.ALL.stream()
                .filter(upset -> !upset.isGrpc() || rival.takesHttp2())
                .flatMap(upset -> upset.limitsInHindsight().stream()
                        .map(limit -> new LaneKey(rival.label(), upset, POLICY, limit)))
                .toList();
    }
}
