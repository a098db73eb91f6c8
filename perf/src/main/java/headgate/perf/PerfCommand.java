package headgate.perf;

import headgate.perf.suite.OverheadSuite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Measures the engines and policies on this machine. */
@Command(
        name = "perf",
        description = {
            "Measures the engines and policies on this machine.",
            "On two cores all suites take at most 16 minutes, or 4 with --quick. Keep the machine idle meanwhile."
        },
        subcommands = {ServiceCommand.class, ReportCommand.class, JmhCommand.class})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PerfCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    RunOptions options;

    @Parameters(
            paramLabel = "SUITE",
            description = "Any of overhead, overload, scale, cores, threads and simulate (default: all, but cores only"
                    + " with 4 cores or more and without --quick).")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--work",
            paramLabel = "WORK",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            completionCandidates = WorkNames.class,
            description = "Has overhead measure only these, out of ${COMPLETION-CANDIDATES}.")
    List<String> work = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Set<Suite> chosen = names.isEmpty()
                ? Suite.usual(options.quick, Runtime.getRuntime().availableProcessors())
                : EnumSet.noneOf(Suite.class);
        names.forEach(name -> chosen.add(Suite.named(name, spec.commandLine())));
        if (!work.isEmpty() && !chosen.contains(Suite.OVERHEAD)) {
            throw new ParameterException(spec.commandLine(), "--work is for the suite overhead");
        }
        List<String> wanted = work.isEmpty()
                ? OverheadSuite.WORK
                : RunOptions.among(OverheadSuite.WORK, "--work", work, spec.commandLine());
        return options.measure(spec.commandLine(), measurement -> {
            if (!measurement.canMeasure(wanted)) {
                throw new ParameterException(spec.commandLine(), "--only names no engine that can do " + wanted);
            }
            chosen.forEach(suite -> measurement.plan(suite, chosen.size() == 1, wanted));
        });
    }

    static final class WorkNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return OverheadSuite.WORK.iterator();
        }
    }
}
