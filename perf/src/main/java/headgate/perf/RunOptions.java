package headgate.perf;

import headgate.perf.rig.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of every command that measures. */
final class RunOptions {
    @Option(names = "--quick", description = "Takes about a third of the time, for rougher figures.")
    boolean quick;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where results.json and report.html go (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of("perf-results");

    @Option(
            names = "--only",
            paramLabel = "PROXY",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            description = "Measures only these, out of loom, reactive, spring-cloud-gateway, undertow, nginx,"
                    + " haproxy, caddy and traefik.")
    List<String> only = new ArrayList<>();

    /** Checks the options before anything runs, lets {@code planner} add suites, and returns the exit status. */
    int measure(CommandLine command, Consumer<Measurement> planner) throws IOException, InterruptedException {
        refuseOptionsBefore(command);
        List<String> known = Contender.all().stream().map(Contender::label).toList();
        List<String> wanted = among(known, "--only", only, command);
        Measurement measurement = new Measurement(quick, name -> wanted.isEmpty() || wanted.contains(name));
        planner.accept(measurement);
        measurement.suiteWithNoEngine().ifPresent(suite -> {
            throw new ParameterException(
                    command, "--only: " + suite + " needs loom or reactive; add one, or name other suites");
        });
        createFolder(command, folder);
        return measurement.run(folder, command.getOut(), command.getErr());
    }

    /** An option's values in lower case. Throws for one that is not known. */
    static List<String> among(List<String> known, String option, List<String> values, CommandLine command) {
        List<String> wanted =
                values.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw new ParameterException(command, option + ": '" + name + "' is not one of " + known);
            }
        }
        return wanted;
    }

    /** In {@code perf --quick service}, the option would go to {@code perf} and be lost. */
    static void refuseOptionsBefore(CommandLine command) {
        CommandLine parent = command.getParent();
        if (parent != null
                && parent.getCommand() instanceof PerfCommand
                && !parent.getParseResult().matchedArgs().isEmpty()) {
            throw new ParameterException(command, "'" + command.getCommandName() + "' must come right after 'perf'");
        }
    }

    static void createFolder(CommandLine command, Path folder) {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), "perf", null));
        } catch (IOException e) {
            throw new ParameterException(command, "--out: " + folder + " is not a folder that can be written", e);
        }
    }
}
