package headgate.perf;

import com.sun.management.OperatingSystemMXBean;
import headgate.perf.report.Report;
import headgate.perf.results.Cores;
import headgate.perf.results.Overhead;
import headgate.perf.results.Overload;
import headgate.perf.results.Results;
import headgate.perf.results.ResultsFile;
import headgate.perf.results.Scale;
import headgate.perf.results.Service;
import headgate.perf.results.Simulation;
import headgate.perf.results.Threads;
import headgate.perf.rig.Headgate;
import headgate.perf.rig.Lab;
import headgate.perf.rig.Usage;
import headgate.perf.suite.Bench;
import headgate.perf.suite.CoresSuite;
import headgate.perf.suite.OverheadSuite;
import headgate.perf.suite.OverloadSuite;
import headgate.perf.suite.Progress;
import headgate.perf.suite.ScaleSuite;
import headgate.perf.suite.ServiceSuite;
import headgate.perf.suite.SimulateSuite;
import headgate.perf.suite.ThreadsSuite;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Runs suites one after another, and saves after each, so that a run cut short keeps what it has measured. */
final class Measurement {
    private static final Set<String> WITHOUT_ENGINES = Set.of("threads", "simulate");

    private final String takenAt = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    private final List<Stage> stages = new ArrayList<>();
    private final boolean quick;
    private final Predicate<String> includes;
    private Optional<Overhead> overhead = Optional.empty();
    private Optional<Overload> overload = Optional.empty();
    private Optional<Scale> scale = Optional.empty();
    private Optional<Cores> cores = Optional.empty();
    private Optional<Threads> threads = Optional.empty();
    private Optional<Service> service = Optional.empty();
    private Optional<Simulation> simulation = Optional.empty();

    Measurement(boolean quick, Predicate<String> includes) {
        this.quick = quick;
        this.includes = includes;
    }

    /** Among other suites the simulator runs its quick form: the full one would not fit the time. */
    void plan(Suite suite, boolean alone, List<String> work) {
        int engines = (int) Headgate.ENGINES.stream().filter(includes).count();
        String name = suite.toString();
        stages.add(
                switch (suite) {
                    case OVERHEAD -> {
                        OverheadSuite it = OverheadSuite.of(quick, work);
                        yield new Stage(name, it.length(includes), bench -> overhead = Optional.of(it.run(bench)));
                    }
                    case OVERLOAD -> {
                        OverloadSuite it = OverloadSuite.of(quick);
                        yield new Stage(name, it.length(engines), bench -> overload = Optional.of(it.run(bench)));
                    }
                    case SCALE -> {
                        ScaleSuite it = ScaleSuite.of(quick);
                        yield new Stage(name, it.length(engines), bench -> scale = Optional.of(it.run(bench)));
                    }
                    case CORES -> {
                        CoresSuite it =
                                CoresSuite.of(quick, Runtime.getRuntime().availableProcessors());
                        yield new Stage(name, it.length(engines), bench -> cores = Optional.of(it.run(bench)));
                    }
                    case THREADS -> {
                        ThreadsSuite it = ThreadsSuite.of(quick);
                        yield new Stage(name, it.length(), bench -> threads = Optional.of(it.run(bench)));
                    }
                    case SIMULATE -> {
                        SimulateSuite it = SimulateSuite.of(quick || !alone);
                        yield new Stage(name, it.length(), bench -> simulation = Optional.of(it.run(bench)));
                    }
                });
    }

    void plan(ServiceSuite suite) {
        stages.add(new Stage("service", suite.length(), bench -> service = Optional.of(suite.run(bench))));
    }

    boolean canMeasure(List<String> work) {
        return OverheadSuite.of(quick, work).hasWorkFor(includes);
    }

    /** A planned suite that would have nothing to measure. */
    Optional<String> suiteWithNoEngine() {
        return stages.stream()
                .map(Stage::name)
                .filter(Set.of("overload", "scale", "cores", "service")::contains)
                .filter(_ -> Headgate.ENGINES.stream().noneMatch(includes))
                .findFirst();
    }

    /** As planned for two idle cores. */
    Duration length() {
        return stages.stream().map(Stage::length).reduce(Duration.ZERO, Duration::plus);
    }

    /** Returns the exit status. */
    int run(Path folder, PrintWriter out, PrintWriter err) throws IOException, InterruptedException {
        Progress progress = new Progress(err, length(), System::nanoTime);
        try (Lab lab = new Lab()) {
            Bench bench = new Bench(lab, progress, includes);
            boolean prepared = false;
            for (Stage stage : stages) {
                progress.begin(stage.name(), stage.length());
                try {
                    if (!prepared && !WITHOUT_ENGINES.contains(stage.name())) {
                        bench.prepareEngines();
                        prepared = true;
                    }
                    stage.work().run(bench);
                    ResultsFile.write(results(), folder.resolve("results.json"));
                    new Report(results()).writeTo(folder);
                } catch (IOException e) {
                    if (!lab.isClosed()) {
                        err.println("headgate: perf " + stage.name() + ": " + e.getMessage());
                    }
                    return 1;
                }
            }
        }
        Report report = new Report(results());
        out.println(report.text());
        out.println("Charts and details: " + folder.resolve("report.html"));
        report.failure().ifPresent(failure -> err.println("headgate: perf: " + failure.cause()));
        return report.failure().isPresent() ? 1 : 0;
    }

    private Results results() {
        return new Results(
                Results.FORMAT,
                takenAt,
                quick,
                machine(),
                overhead,
                overload,
                scale,
                cores,
                threads,
                service,
                simulation);
    }

    private static Results.Machine machine() {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return new Results.Machine(
                system.getName() + " " + system.getVersion(),
                Usage.field(Path.of("/proc/cpuinfo"), "model name").orElse(system.getArch()),
                system.getAvailableProcessors(),
                system.getTotalMemorySize() >> 20,
                System.getProperty("java.vendor") + " " + Runtime.version());
    }

    private record Stage(String name, Duration length, Work work) {}

    @FunctionalInterface
    private interface Work {
        void run(Bench bench) throws IOException, InterruptedException;
    }
}
