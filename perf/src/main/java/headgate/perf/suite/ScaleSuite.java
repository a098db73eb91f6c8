package headgate.perf.suite;

import com.sun.management.UnixOperatingSystemMXBean;
import headgate.perf.load.Arrivals;
import headgate.perf.load.Capacity;
import headgate.perf.load.LimitedService;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Outcome;
import headgate.perf.load.Recorder;
import headgate.perf.load.Tally;
import headgate.perf.results.Scale;
import headgate.perf.rig.Headgate;
import headgate.perf.rig.Proxy;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Slow requests in flight, in rising steps. A step of N sends N requests in less than {@code work}, so all are in
 * flight together. It ends after their answers, so that the next step's load does not show in their latency.
 */
public record ScaleSuite(List<Integer> steps, Duration work, Duration warmUp) {
    /** Few requests are sent this fast, to save time. Many are spread out, since connecting is costly. */
    private static final int LEAST_PER_SECOND = 400;

    /** A request in flight takes two sockets here, and two in the gateway. The rest is for jars and selectors. */
    private static final int SPARE_FILES = 1000;

    public static ScaleSuite of(boolean quick) {
        return quick
                ? new ScaleSuite(List.of(100, 8000), Duration.ofSeconds(3), Duration.ofSeconds(2))
                : new ScaleSuite(List.of(100, 1000, 2000, 4000, 8000), Duration.ofMillis(3500), Duration.ofSeconds(5));
    }

    public Duration length(int engines) {
        return begin(steps.size()).plus(warmUp).plusSeconds(2).multipliedBy(engines);
    }

    public Scale run(Bench bench) throws IOException, InterruptedException {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
        List<Integer> possible =
                steps.stream().filter(step -> 2L * step + SPARE_FILES <= files).toList();
        List<String> flags = new ArrayList<>();
        if (possible.size() < steps.size()) {
            flags.add("some steps were not run: they need `ulimit -n %d`, and it is %d"
                    .formatted(2 * steps.getLast() + SPARE_FILES, files));
        }
        List<Scale.Engine> engines = new ArrayList<>();
        for (String engine : possible.isEmpty() ? List.<String>of() : bench.engines()) {
            engines.add(new ScaleSuite(possible, work, warmUp).climb(bench, engine, flags));
        }
        return new Scale((int) work.toMillis(), engines, flags);
    }

    private Scale.Engine climb(Bench bench, String engine, List<String> flags)
            throws IOException, InterruptedException {
        bench.progress().step("starting and warming up " + engine);
        try (LimitedService service = LimitedService.start(Capacity.UNLIMITED);
                Proxy gateway =
                        Headgate.start(bench.lab(), engine, yaml(service), "").proxy()) {
            FullLoad.run(gateway.uri(), warmUp);
            service.resize(Capacity.unlimited(work));
            List<Tally> tallies = steps.stream().map(_ -> new Tally()).toList();
            Recorder recorder =
                    (due, nanos, outcome) -> tallies.get(stepAt(due)).record(due, nanos, outcome);
            List<Reading> readings = new ArrayList<>();
            Arrivals arrivals = Arrivals.even(this::rateAt, begin(steps.size()));
            try (OpenLoop load = OpenLoop.start(gateway.uri(), arrivals, work.multipliedBy(3), recorder)) {
                long start = System.nanoTime();
                for (int step : steps) {
                    Duration begins = begin(readings.size());
                    Spans.sleepUntil(start, begins);
                    bench.progress().step("%s, %,d in flight".formatted(engine, step));
                    // Just before the first answer.
                    Spans.sleepUntil(start, begins.plus(work).minus(work.dividedBy(50)));
                    readings.add(new Reading(
                            service.inFlight(),
                            gateway.child().usage().residentMib(),
                            gateway.child().usage().threads()));
                }
                load.await();
                Lag.flag(load.lagMillis(), 50).ifPresent(flag -> flags.add(engine + ": " + flag));
            }
            gateway.child().checkAlive();
            List<Scale.Step> results = new ArrayList<>();
            for (int i = 0; i < steps.size(); i++) {
                results.add(result(steps.get(i), readings.get(i), tallies.get(i)));
            }
            return new Scale.Engine(engine, results);
        }
    }

    double rateAt(double second) {
        long nanos = (long) (second * 1e9);
        int index = stepAt(nanos);
        long sending = sendingNanos(index);
        return nanos < beginNanos(index) + sending ? steps.get(index) * 1e9 / sending : 0;
    }

    private int stepAt(long nanos) {
        int index = 0;
        while (index + 1 < steps.size() && beginNanos(index + 1) <= nanos) {
            index++;
        }
        return index;
    }

    private Duration begin(int index) {
        return Duration.ofNanos(beginNanos(index));
    }

    private long beginNanos(int index) {
        long nanos = 0;
        for (int i = 0; i < index; i++) {
            nanos += sendingNanos(i) + work.toNanos() * 21 / 20;
        }
        return nanos;
    }

    private long sendingNanos(int index) {
        return Math.min(work.toNanos() * 9 / 10, steps.get(index) * 1_000_000_000L / LEAST_PER_SECOND);
    }

    private Scale.Step result(int inFlight, Reading reading, Tally tally) {
        return new Scale.Step(
                inFlight,
                reading.reached(),
                reading.memoryMib(),
                reading.threads(),
                Math.max(0, tally.millisAt(50) - work.toMillis()),
                Math.max(0, tally.millisAt(99) - work.toMillis()),
                tally.total() - tally.count(Outcome.OK));
    }

    private static String yaml(LimitedService service) {
        return "pools: {app: {servers: ['%s'], limit: {policy: none}}}\n".formatted(service.uri());
    }

    private record Reading(int reached, Optional<Double> memoryMib, Optional<Integer> threads) {}
}
