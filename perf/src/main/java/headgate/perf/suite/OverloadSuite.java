package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.LoadThread;
import headgate.perf.results.Overload;
import headgate.perf.results.Rounds;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each engine and policy, and their rivals, through each {@link Upset}. The loads are light, so in one turn one gateway
 * carries all policies and scenarios side by side, each with a service of its own, and with the same arrivals.
 *
 * @param ticksBefore half-seconds of health before the change
 * @param ticksAfter half-seconds after it, which are the ones scored
 */
public record OverloadSuite(int rounds, Duration warmUp, int ticksBefore, int ticksAfter) {
    /** Half the time that a healthy request takes. */
    private static final double TOLERABLE_LAG_MILLIS = 50;

    /** Not scored. It warms up refusing, queueing, connecting and hanging up, which a closed loop never does. */
    private static final OverloadSuite REHEARSAL = new OverloadSuite(1, Duration.ZERO, 1, 3);

    public static OverloadSuite of(boolean quick) {
        return quick
                ? new OverloadSuite(1, Duration.ofSeconds(1), 4, 16)
                : new OverloadSuite(2, Duration.ofSeconds(2), 8, 40);
    }

    /** With a turn for the rivals. */
    public Duration length(int engines) {
        Duration preparing = REHEARSAL.turnLength().plus(warmUp).plusSeconds(2);
        return turnLength().multipliedBy(rounds * (engines + 1L)).plus(preparing.multipliedBy(engines));
    }

    private Duration turnLength() {
        Duration deadline =
                Collections.max(Upset.ALL.stream().map(Upset::deadline).toList());
        return OverloadLane.TICK.multipliedBy(ticks() + 1).plus(deadline);
    }

    int ticks() {
        return ticksBefore + ticksAfter;
    }

    public Overload run(Bench bench) throws IOException, InterruptedException {
        LoadThread serving = new LoadThread("service");
        List<LimitedService> services = Stream.generate(() -> LimitedService.start(serving, Capacity.UNLIMITED))
                .limit(Math.max(EngineTurn.keys("any").size(), RivalsTurn.mostLanes()))
                .toList();
        List<URI> addresses = services.stream().map(LimitedService::uri).toList();
        List<OverloadTurn> turns = new ArrayList<>();
        try (RivalsTurn rivals = new RivalsTurn(bench, addresses)) {
            for (String engine : bench.engines()) {
                bench.progress().step("starting and warming up " + engine);
                // One round more, for the rehearsal.
                EngineTurn turn = EngineTurn.start(bench.lab(), engine, addresses, rounds + 1);
                turns.add(turn);
                FullLoad.run(turn.gateway().proxy().uri(), warmUp);
            }
            if (warmUp.isPositive()) {
                bench.progress().step("rehearsing");
                for (OverloadTurn turn : turns) {
                    REHEARSAL.play(turn, services, rounds);
                }
            }
            if (!rivals.keys().isEmpty()) {
                turns.add(rivals);
            }
            List<OverloadLane> played = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                for (OverloadTurn turn : Bench.inTurn(turns, round)) {
                    bench.progress().step(turn.name() + ", round " + (round + 1) + " of " + rounds);
                    played.addAll(play(turn, services, round));
                }
            }
            return new Overload(
                    (int) Upset.DEADLINE.toMillis(),
                    Upset.fixedLimit(Upset.HEALTHY),
                    ticksBefore * OverloadLane.TICK_SECONDS,
                    Upset.ALL.stream().map(upset -> scenario(upset, played)).toList(),
                    flags(played),
                    Optional.of(rivals.notRun()));
        } finally {
            turns.forEach(OverloadTurn::close);
            services.forEach(LimitedService::close);
        }
    }

    private static List<String> flags(List<OverloadLane> played) {
        Stream<String> drowned = played.stream()
                .filter(OverloadLane::drownedWhileHealthy)
                .map(lane -> lane.key().proxy()
                        + " timed out requests before any change, so the machine could not carry the load")
                .distinct();
        double lagMillis = Rounds.of(played, OverloadLane::lagMillis).high();
        return Stream.concat(drowned, Lag.flag(lagMillis, TOLERABLE_LAG_MILLIS).stream())
                .toList();
    }

    private List<OverloadLane> play(OverloadTurn turn, List<LimitedService> services, int round)
            throws IOException, InterruptedException {
        List<LaneKey> keys = turn.keys();
        LoadThread sending = new LoadThread("load");
        List<OverloadLane> lanes = IntStream.range(0, keys.size())
                .mapToObj(i -> new OverloadLane(
                        keys.get(i), this, services.get(i), turn.entrance(keys.get(i), round), sending))
                .toList();
        try {
            long start = System.nanoTime();
            for (int tick = 1; tick <= ticks(); tick++) {
                Spans.sleepUntil(start, OverloadLane.TICK.multipliedBy(tick));
                if (tick == ticksBefore) {
                    lanes.forEach(OverloadLane::change);
                }
                Function<LaneKey, Optional<Integer>> limits = turn.limits(round);
                lanes.forEach(lane -> lane.noteLimit(limits.apply(lane.key())));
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

    private static Overload.Scenario scenario(Upset upset, List<OverloadLane> played) {
        List<Overload.Run> runs = new ArrayList<>();
        Map<String, Map<Integer, Overload.Run>> rivals = new LinkedHashMap<>();
        played.stream()
                .filter(lane -> lane.key().upset().equals(upset))
                .collect(Collectors.groupingBy(OverloadLane::key, LinkedHashMap::new, Collectors.toList()))
                .forEach((key, lanes) -> {
                    Overload.Run run = OverloadLane.summarise(lanes);
                    if (key.policy().equals(RivalsTurn.POLICY)) {
                        rivals.computeIfAbsent(key.proxy(), _ -> new TreeMap<>())
                                .put(key.limit(), run);
                    } else {
                        runs.add(run);
                    }
                });
        return new Overload.Scenario(
                upset.name(),
                upset.description(),
                upset.workMillis(),
                runs,
                Optional.of(rivals.values().stream().map(RivalsTurn::best).toList())
                        .filter(best -> !best.isEmpty()));
    }
}
