package headgate.perf.suite;

import headgate.perf.load.LimitedService;
import headgate.perf.load.Outcome;
import headgate.perf.load.Target;
import headgate.perf.results.Cores;
import headgate.perf.results.Overhead;
import headgate.perf.results.Rounds;
import headgate.perf.rig.Child;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Pinning;
import headgate.perf.rig.Programs;
import headgate.perf.rig.Proxy;
import headgate.perf.rig.Setup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Throughput as the engines and nginx get more cores. A proxy gets at most half of the machine's, since the generator
 * and the service together work about as hard as it does.
 *
 * @param warmUp the most that each engine gets in each step
 * @param span the length of one measurement
 */
public record CoresSuite(List<Integer> steps, Duration warmUp, int rounds, Duration span) {
    private static final int MOST_CORES = 16;

    public static CoresSuite of(boolean quick, int machineCores) {
        int most = Math.clamp(machineCores / 2, 1, MOST_CORES);
        List<Integer> steps = IntStream.concat(IntStream.iterate(1, n -> n < most, n -> n * 2), IntStream.of(most))
                .boxed()
                .toList();
        return quick
                ? new CoresSuite(steps, Duration.ofSeconds(4), 3, Duration.ofMillis(300))
                : new CoresSuite(steps, Duration.ofSeconds(25), 3, Duration.ofMillis(900));
    }

    /** With one step there is nothing to compare. */
    public boolean drawsACurve() {
        return steps.size() > 1;
    }

    public Duration length(int engines) {
        return span.plus(FullLoad.RUN_UP)
                .multipliedBy(rounds * (engines + 1L))
                .plus(warmUp.plusSeconds(2).multipliedBy(engines))
                .multipliedBy(steps.size());
    }

    public Cores run(Bench bench) throws IOException, InterruptedException {
        List<String> names = new ArrayList<>(bench.engines());
        if (bench.includes().test(Overhead.NGINX)
                && Programs.onPath(Overhead.NGINX).isPresent()) {
            names.add(Overhead.NGINX);
        }
        Set<String> flags = new LinkedHashSet<>();
        List<Cores.Step> results = new ArrayList<>();
        for (int cores : steps) {
            results.add(step(bench, names, cores, flags));
        }
        return new Cores(results, List.copyOf(flags));
    }

    private Cores.Step step(Bench bench, List<String> names, int cores, Set<String> flags)
            throws IOException, InterruptedException {
        int threads = Math.ceilDiv(cores, 2);
        String size = cores == 1 ? "1 core" : cores + " cores";
        List<Runner> runners = new ArrayList<>();
        try (LimitedService service = LimitedService.instant(threads)) {
            for (String name : names) {
                bench.progress().step(size + ", warming up " + name);
                Contender contender = Contender.named(name);
                Proxy proxy = contender.start(bench.lab(), new Setup(service.uri(), cores, Optional.empty(), false));
                Pressure pressure = new Pressure(
                        new Target(proxy.uri()), FullLoad.CONNECTIONS * cores / threads, threads, Outcome.OK);
                runners.add(new Runner(name, proxy.child(), pressure, new ArrayList<>()));
                if (contender.isJvm()
                        && !WarmUp.untilSteady(pressure, proxy.child().usage(), warmUp)) {
                    flags.add(name + " on " + size + ": " + Overhead.STILL_WARMING_UP);
                }
            }
            bench.progress().step(size + ", " + rounds + " rounds");
            measure(runners, cores, flags);
        } finally {
            runners.forEach(runner -> runner.child().close());
        }
        for (Runner runner : runners) {
            runner.doubts(cores).forEach(doubt -> flags.add(runner.name() + " on " + size + ": " + doubt));
        }
        return new Cores.Step(
                cores,
                runners.stream()
                        .map(runner ->
                                new Cores.Throughput(runner.name(), Rounds.of(runner.loads(), FullLoad::perSecond)))
                        .toList());
    }

    private void measure(List<Runner> runners, int cores, Set<String> flags) throws IOException, InterruptedException {
        try (Pinning pinning = new Pinning(runners.stream().map(Runner::child).toList(), cores)) {
            if (!pinning.isInForce()) {
                flags.add("cores could not be set aside here, so a proxy may have used more than it was sized for");
            }
            for (int round = 0; round < rounds; round++) {
                for (Runner runner : Bench.inTurn(runners, round)) {
                    runner.loads()
                            .add(FullLoad.measure(
                                    runner.pressure(), runner.child().usage(), span));
                    runner.child().checkAlive();
                }
            }
        }
    }

    private record Runner(String name, Child child, Pressure pressure, List<FullLoad> loads) {
        List<String> doubts(int cores) {
            List<String> doubts = new ArrayList<>();
            double busy = Rounds.of(loads, FullLoad::busy).median() / cores;
            if (busy < FullLoad.SATURATED) {
                doubts.add("only %.0f%% busy, so it waited for a lock, the generator, the service or a busy machine"
                        .formatted(100 * busy));
            }
            long failed = loads.stream().mapToLong(FullLoad::failed).sum();
            if (failed > 0) {
                doubts.add(failed + " requests failed or were refused");
            }
            return doubts;
        }
    }
}
