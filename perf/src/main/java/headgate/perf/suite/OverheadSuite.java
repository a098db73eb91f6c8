package headgate.perf.suite;

import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.results.Overhead;
import headgate.perf.results.Rounds;
import headgate.perf.rig.AllocationMeter;
import headgate.perf.rig.Contender;
import headgate.perf.rig.Pinning;
import headgate.perf.rig.Proxy;
import headgate.perf.rig.Setup;
import headgate.perf.rig.Usage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each proxy costs. Starts and rounds take what they need of the budget, and warm-up gets the rest.
 *
 * @param budget for plain responses; the workloads' time comes on top
 * @param starts how often each JVM is started
 * @param rounds of plain responses, or 0 to leave those out
 * @param span the length of one measurement in a round
 */
public record OverheadSuite(Duration budget, int starts, int rounds, Duration span, WorkloadRounds workloads) {
    private static final String PLAIN = "plain";

    /** The names of the kinds of work that can be measured. */
    public static final List<String> WORK = Stream.concat(
                    Stream.of(PLAIN), Workload.ALL.stream().map(Workload::key))
            .toList();

    private static final Duration GENERATOR_WARM_UP = Duration.ofSeconds(3);
    private static final Duration LEAST_WARM_UP = Duration.ofSeconds(3);
    private static final Duration ATTACHING = Duration.ofMillis(700);

    /** Measures that {@link #WORK}. Where some is left out, the rest may warm up for longer. */
    public static OverheadSuite of(boolean quick, List<String> work) {
        int longer = work.containsAll(WORK) ? 1 : 3;
        WorkloadRounds workloads = quick
                ? new WorkloadRounds(work, 3, Duration.ofSeconds(longer), Duration.ofMillis(200))
                : new WorkloadRounds(work, 5, Duration.ofSeconds(20L * longer), Duration.ofMillis(900));
        Duration span = Duration.ofMillis(quick ? 300 : 900);
        if (!work.contains(PLAIN)) {
            return new OverheadSuite(GENERATOR_WARM_UP, 1, 0, span, workloads);
        }
        return quick
                ? new OverheadSuite(Duration.ofSeconds(50), 1, 3, span, workloads)
                : new OverheadSuite(Duration.ofSeconds(280), 3, 5, span, workloads);
    }

    /** Whether any of its work can be done by those contenders. */
    public boolean hasWorkFor(Predicate<String> includes) {
        return rounds > 0 || workloads.length(includes).isPositive();
    }

    public Duration length(Predicate<String> includes) {
        return budget.plus(workloads.length(includes));
    }

    public Overhead run(Bench bench) throws IOException, InterruptedException {
        List<OverheadEntry> entries = new ArrayList<>();
        List<String> notRun = new ArrayList<>();
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED)) {
            for (Contender contender : Contender.all()) {
                if (bench.includes().test(contender.label())) {
                    try {
                        entries.add(start(bench, contender, Setup.plain(service.uri())));
                    } catch (IOException e) {
                        if (contender.isEngine()) {
                            throw e;
                        }
                        notRun.add(e.getMessage());
                    }
                }
            }
            bench.progress().step("warming up the generator");
            WarmUp.untilSteady(service.uri(), Usage.ofThisProcess(), GENERATOR_WARM_UP);
            if (rounds == 0) {
                return measureWorkloadsAlone(bench, entries, service.uri(), notRun);
            }
            warmUp(bench.progress(), entries);
            return measure(bench, entries, service.uri(), notRun);
        } finally {
            entries.forEach(entry -> entry.proxy().close());
        }
    }

    private OverheadEntry start(Bench bench, Contender contender, Setup setup)
            throws IOException, InterruptedException {
        bench.progress().step("starting " + contender.label());
        List<Double> startMillis = new ArrayList<>();
        for (int i = 1; i < starts && contender.isJvm(); i++) {
            try (Proxy proxy = contender.start(bench.lab(), setup)) {
                startMillis.add(proxy.startMillis());
            }
        }
        Proxy proxy = contender.start(bench.lab(), setup);
        startMillis.add(proxy.startMillis());
        return new OverheadEntry(contender, proxy, startMillis);
    }

    private void warmUp(Progress progress, List<OverheadEntry> entries) throws IOException, InterruptedException {
        long jvms = entries.stream().filter(entry -> entry.contender().isJvm()).count();
        Duration measuring = measuring(entries, rounds);
        progress.expectAtLeast(measuring.plus(LEAST_WARM_UP.multipliedBy(jvms)));
        for (OverheadEntry entry : entries) {
            Duration share = progress.leftInSuite().minus(measuring).dividedBy(Math.max(1, jvms));
            if (entry.contender().isJvm()) {
                progress.step("warming up " + entry.contender().label());
                jvms--;
            }
            entry.warmUp(share.compareTo(LEAST_WARM_UP) > 0 ? share : LEAST_WARM_UP);
        }
    }

    /** How long so many rounds take, with the workloads and the count of allocation after them. */
    private Duration measuring(List<OverheadEntry> entries, int roundsLeft) {
        long jvms = entries.stream().filter(entry -> entry.contender().isJvm()).count();
        return OverheadRound.length(span)
                .multipliedBy((long) roundsLeft * (entries.size() + 1))
                .plus(workloads.length(byName(entries)::containsKey))
                .plus(span.plus(ATTACHING).multipliedBy(jvms));
    }

    private Overhead measure(Bench bench, List<OverheadEntry> entries, URI service, List<String> notRun)
            throws IOException, InterruptedException {
        List<OverheadRound> direct = new ArrayList<>();
        boolean pinned;
        try (Pinning pinning =
                new Pinning(entries.stream().map(entry -> entry.proxy().child()).toList(), 1)) {
            pinned = pinning.isInForce();
            for (int round = 0; round < rounds; round++) {
                bench.progress().expect(measuring(entries, rounds - round));
                bench.progress().step("round " + (round + 1) + " of " + rounds);
                direct.add(OverheadRound.measure(service, Usage.ofThisProcess(), span));
                for (OverheadEntry entry : Bench.inTurn(entries, round)) {
                    entry.measureRound(span);
                }
            }
        }
        List<Overhead.Workload> others = workloads.run(bench, service, byName(entries), notRun);
        bench.progress().step("counting allocation");
        AllocationMeter meter = new AllocationMeter(bench.lab());
        for (OverheadEntry entry : entries) {
            if (entry.contender().isJvm()) {
                entry.measureAllocation(meter, span.dividedBy(2));
            }
        }
        return new Overhead(
                pinned,
                OverheadRound.LATENCY_RATE,
                summarise(direct),
                entries.stream().map(entry -> entry.result(direct)).toList(),
                notRun,
                Optional.of(others).filter(list -> !list.isEmpty()));
    }

    private Overhead measureWorkloadsAlone(Bench bench, List<OverheadEntry> entries, URI service, List<String> notRun)
            throws IOException, InterruptedException {
        boolean pinned;
        OverheadRound direct;
        try (Pinning pinning = new Pinning(List.of(), 1)) {
            pinned = pinning.isInForce();
            direct = OverheadRound.measure(service, Usage.ofThisProcess(), span);
        }
        List<Overhead.Workload> others = workloads.run(bench, service, byName(entries), notRun);
        return new Overhead(
                pinned,
                OverheadRound.LATENCY_RATE,
                summarise(List.of(direct)),
                List.of(),
                notRun,
                Optional.of(others).filter(list -> !list.isEmpty()));
    }

    private static Overhead.Direct summarise(List<OverheadRound> direct) {
        return new Overhead.Direct(
                Rounds.of(direct, round -> round.small().perSecond()),
                Rounds.of(direct, round -> round.large().perSecond()),
                OverheadEntry.percentiles(direct));
    }

    private static Map<String, Proxy> byName(List<OverheadEntry> entries) {
        return entries.stream()
                .collect(Collectors.toMap(entry -> entry.contender().label(), OverheadEntry::proxy));
    }
}
