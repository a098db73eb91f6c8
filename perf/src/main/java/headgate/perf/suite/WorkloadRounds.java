package headgate.perf.suite;

import headgate.perf.load.Target;
import headgate.perf.results.Overhead;
import headgate.perf.results.Rounds;
import headgate.perf.rig.Child;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Pinning;
import headgate.perf.rig.Proxy;
import headgate.perf.suite.Workload.Entrant;
import headgate.perf.suite.Workload.Front;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Measures each {@link Workload}, one after another.
 *
 * @param keys which of them
 * @param warmUp the most that each JVM gets for each workload
 * @param span the length of one measurement
 */
public record WorkloadRounds(List<String> keys, int rounds, Duration warmUp, Duration span) {
    private static final Duration JVM_START = Duration.ofMillis(1500);
    private static final Duration SPRING_START = Duration.ofSeconds(6);

    /** As planned, for those contenders. */
    Duration length(Predicate<String> contenders) {
        List<Entrant> entrants = chosen().stream()
                .flatMap(workload -> entrants(workload, contenders).stream())
                .toList();
        List<Entrant> jvms = entrants.stream()
                .filter(entrant -> Contender.named(entrant.contender()).isJvm())
                .toList();
        Duration starts = jvms.stream()
                .filter(entrant -> entrant.front() != Front.PLAIN)
                .distinct()
                .map(entrant -> entrant.front() == Front.FRAMEWORK
                                && !entrant.contender().equals("loom")
                        ? SPRING_START
                        : JVM_START)
                .reduce(Duration.ZERO, Duration::plus);
        return span.plus(FullLoad.RUN_UP)
                .multipliedBy((long) rounds * entrants.size())
                .plus(warmUp.multipliedBy(jvms.size()))
                .plus(starts);
    }

    /**
     * Leaves {@code plain} running.
     *
     * @param plain the contenders that take part, by name, as already started in front of {@code service}
     * @param notRun gets the reason for each peer that does not start
     */
    List<Overhead.Workload> run(Bench bench, URI service, Map<String, Proxy> plain, List<String> notRun)
            throws IOException, InterruptedException {
        List<Overhead.Workload> results = new ArrayList<>();
        try (Fronts fronts = new Fronts(bench.lab(), service, plain)) {
            for (Workload workload : chosen()) {
                List<Runner> runners = new ArrayList<>();
                for (Entrant entrant : entrants(workload, plain::containsKey)) {
                    bench.progress().step(workload.name() + ", warming up " + entrant.name());
                    try {
                        runners.add(warm(workload, entrant, fronts));
                    } catch (IOException e) {
                        if (entrant.isEngine()) {
                            throw e;
                        }
                        notRun.add(workload.name() + ": " + e.getMessage());
                    }
                }
                if (!runners.isEmpty()) {
                    bench.progress().step(workload.name() + ", " + rounds + " rounds");
                    results.add(measure(workload, runners));
                }
            }
        }
        return results;
    }

    private List<Workload> chosen() {
        return Workload.ALL.stream()
                .filter(workload -> keys.contains(workload.key()))
                .toList();
    }

    /** None, unless an engine is among them. */
    private static List<Entrant> entrants(Workload workload, Predicate<String> contenders) {
        List<Entrant> present = workload.entrants().stream()
                .filter(entrant -> contenders.test(entrant.contender()))
                .toList();
        return present.stream().anyMatch(Entrant::isEngine) ? present : List.of();
    }

    private Runner warm(Workload workload, Entrant entrant, Fronts fronts) throws IOException, InterruptedException {
        Proxy proxy = fronts.proxy(entrant);
        Target target = new Target(proxy.uri(), List.of(workload.request()), workload.protocol(), fronts.trusted());
        Pressure pressure = new Pressure(target, workload.callers(), 1, workload.counted());
        boolean steady = !Contender.named(entrant.contender()).isJvm()
                || WarmUp.untilSteady(pressure, proxy.child().usage(), warmUp);
        return new Runner(entrant, proxy.child(), pressure, steady, new ArrayList<>());
    }

    private Overhead.Workload measure(Workload workload, List<Runner> runners)
            throws IOException, InterruptedException {
        try (Pinning _ = new Pinning(runners.stream().map(Runner::child).toList(), 1)) {
            for (int round = 0; round < rounds; round++) {
                for (Runner runner : Bench.inTurn(runners, round)) {
                    runner.loads()
                            .add(FullLoad.measure(
                                    runner.pressure(), runner.child().usage(), span));
                    runner.child().checkAlive();
                }
            }
        }
        return new Overhead.Workload(
                workload.name(),
                workload.description(),
                workload.entrants().getLast().name(),
                runners.stream().map(Runner::result).toList());
    }

    private record Runner(Entrant entrant, Child child, Pressure pressure, boolean steady, List<FullLoad> loads) {
        Overhead.Entrant result() {
            List<String> flags = new ArrayList<>(steady ? List.of() : List.of(Overhead.STILL_WARMING_UP));
            if (Rounds.of(loads, FullLoad::busy).median() < FullLoad.SATURATED) {
                flags.add("the generator or a busy machine was the bottleneck, so its rate is a floor");
            }
            long failed = loads.stream().mapToLong(FullLoad::failed).sum();
            if (failed > 0) {
                flags.add(failed + " requests failed");
            }
            return new Overhead.Entrant(
                    entrant.name(),
                    entrant.isEngine(),
                    Rounds.of(loads, FullLoad::perSecond),
                    Rounds.of(loads, FullLoad::cpuMicros),
                    flags);
        }
    }
}
