package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.LoadThread;
import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import headgate.perf.rig.Headgate;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Each engine and policy through each {@link Upset}. The loads are light, so in one round one gateway carries all
 * policies and scenarios side by side, each with a pool and a service of its own, and with the same arrivals.
 *
 * @param ticksBefore half-seconds of health before the change
 * @param ticksAfter half-seconds after it, which are the ones scored
 */
public record OverloadSuite(int rounds, Duration warmUp, int ticksBefore, int ticksAfter) {
    private static final List<String> POLICIES = List.of("none", "bulkhead", "semaphore", "gradient");

    /** Half the time that a healthy request takes. */
    private static final double TOLERABLE_LAG_MILLIS = 50;

    /** The optimising compiler would take a core for the whole suite, and starve the load on a small machine. */
    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

    /** Not scored. It warms up refusing, queueing, connecting and hanging up, which a closed loop never does. */
    private static final OverloadSuite REHEARSAL = new OverloadSuite(1, Duration.ZERO, 1, 3);

    public static OverloadSuite of(boolean quick) {
        return quick
                ? new OverloadSuite(1, Duration.ofSeconds(1), 4, 20)
                : new OverloadSuite(2, Duration.ofSeconds(2), 8, 40);
    }

    public Duration length(int engines) {
        return roundLength()
                .multipliedBy(rounds)
                .plus(REHEARSAL.roundLength())
                .plus(warmUp)
                .plusSeconds(2)
                .multipliedBy(engines);
    }

    private Duration roundLength() {
        return OverloadLane.TICK.multipliedBy(ticks() + 1).plus(OverloadLane.DEADLINE);
    }

    int ticks() {
        return ticksBefore + ticksAfter;
    }

    public Overload run(Bench bench) throws IOException, InterruptedException {
        LoadThread serving = new LoadThread("service");
        List<LimitedService> services = Stream.generate(() -> LimitedService.start(serving, Capacity.UNLIMITED))
                .limit(keys(0).size())
                .toList();
        Map<String, Headgate> gateways = new LinkedHashMap<>();
        List<Played> played = new ArrayList<>();
        try {
            for (String engine : bench.engines()) {
                bench.progress().step("starting and warming up " + engine);
                Headgate gateway = Headgate.start(bench.lab(), engine, yaml(services), QUICK_COMPILER);
                gateways.put(engine, gateway);
                gateway.status();
                FullLoad.run(gateway.proxy().uri(), warmUp);
            }
            if (warmUp.isPositive()) {
                bench.progress().step("rehearsing");
                for (Headgate gateway : gateways.values()) {
                    REHEARSAL.play(gateway, services, rounds);
                }
            }
            for (int round = 0; round < rounds; round++) {
                for (var gateway : Bench.inTurn(List.copyOf(gateways.entrySet()), round)) {
                    bench.progress().step(gateway.getKey() + ", round " + (round + 1) + " of " + rounds);
                    play(gateway.getValue(), services, round)
                            .forEach(lane -> played.add(new Played(gateway.getKey(), lane)));
                }
            }
        } finally {
            gateways.values().forEach(Headgate::close);
            services.forEach(LimitedService::close);
        }
        return new Overload(
                (int) OverloadLane.DEADLINE.toMillis(),
                Upset.FIXED_LIMIT,
                ticksBefore * OverloadLane.TICK_SECONDS,
                Upset.ALL.stream()
                        .map(upset -> scenario(upset, bench.engines(), played))
                        .toList(),
                flags(played));
    }

    private static List<String> flags(List<Played> played) {
        Stream<String> drowned = played.stream()
                .filter(one -> one.lane().drownedWhileHealthy())
                .map(one ->
                        one.engine() + " timed out requests before any change, so the machine could not carry the load")
                .distinct();
        double lagMillis = Rounds.of(played, one -> one.lane().lagMillis()).high();
        return Stream.concat(drowned, Lag.flag(lagMillis, TOLERABLE_LAG_MILLIS).stream())
                .toList();
    }

    private List<OverloadLane> play(Headgate gateway, List<LimitedService> services, int round)
            throws IOException, InterruptedException {
        List<OverloadLane.Key> keys = keys(round);
        LoadThread sending = new LoadThread("load");
        List<OverloadLane> lanes = IntStream.range(0, keys.size())
                .mapToObj(i -> new OverloadLane(
                        keys.get(i), this, services.get(i), gateway.proxy().uri(), sending))
                .toList();
        try {
            long start = System.nanoTime();
            for (int tick = 1; tick <= ticks(); tick++) {
                Spans.sleepUntil(start, OverloadLane.TICK.multipliedBy(tick));
                if (tick == ticksBefore) {
                    lanes.forEach(OverloadLane::change);
                }
                gateway.proxy().child().checkAlive();
                JsonNode status = gateway.status();
                lanes.forEach(lane -> lane.noteLimit(status));
            }
            for (OverloadLane lane : lanes) {
                lane.await();
            }
        } finally {
            lanes.forEach(OverloadLane::close);
        }
        Thread.sleep(OverloadLane.TICK); // The services finish what they had begun.
        return lanes;
    }

    private String yaml(List<LimitedService> services) {
        StringBuilder pools = new StringBuilder("pools:\n");
        StringBuilder routes = new StringBuilder("routes:\n");
        // One set of pools more than there are rounds, for the rehearsal.
        for (int round = 0; round <= rounds; round++) {
            List<OverloadLane.Key> keys = keys(round);
            for (int i = 0; i < keys.size(); i++) {
                OverloadLane.Key key = keys.get(i);
                String limit = key.policy().equals("gradient") ? "" : ", max-concurrent: " + Upset.FIXED_LIMIT;
                pools.append("  %s: {servers: ['%s'], limit: {policy: %s%s}}\n"
                        .formatted(key.pool(), services.get(i).uri(), key.policy(), limit));
                routes.append("  - {path: /%s, pool: %s}\n".formatted(key.pool(), key.pool()));
            }
        }
        pools.append(
                "  warm-up: {servers: ['%s']}\n".formatted(services.getFirst().uri()));
        return pools + routes.toString() + "  - {path: /, pool: warm-up}\n";
    }

    private static List<OverloadLane.Key> keys(int round) {
        return Upset.ALL.stream()
                .flatMap(upset -> POLICIES.stream().map(policy -> new OverloadLane.Key(upset, policy, round)))
                .toList();
    }

    private static Overload.Scenario scenario(Upset upset, List<String> engines, List<Played> played) {
        List<Overload.Run> runs = new ArrayList<>();
        for (String engine : engines) {
            for (String policy : POLICIES) {
                List<OverloadLane> lanes = played.stream()
                        .filter(one -> one.is(engine, upset, policy))
                        .map(Played::lane)
                        .toList();
                runs.add(OverloadLane.summarise(engine, lanes));
            }
        }
        return new Overload.Scenario(
                upset.name(), upset.description(), (double) upset.after().work().toMillis(), runs);
    }

    private record Played(String engine, OverloadLane lane) {
        boolean is(String wantedEngine, Upset upset, String policy) {
            return engine.equals(wantedEngine)
                    && lane.key().upset().equals(upset)
                    && lane.key().policy().equals(policy);
        }
    }
}
