package headgate.perf;

import headgate.perf.report.Failure;
import headgate.perf.report.Report;
import headgate.perf.results.ResultsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Draws report.html again from a results.json, of this or any earlier release.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReportCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The results.json, or its folder.")
    Path source;

    @Option(names = "--out", paramLabel = "DIR", description = "Where report.html goes (default: beside FILE).")
    @Nullable
    Path folder;

    @Override
    public Integer call() throws IOException {
        CommandLine command = spec.commandLine();
        RunOptions.refuseOptionsBefore(command);
        Path file = Files.isDirectory(source) ? source.resolve("results.json") : source;
        Report report;
        try {
            report = new Report(ResultsFile.read(file));
        } catch (IOException e) {
            command.getErr()
                    .println("headgate: " + file + ": "
                            + String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"));
            return CommandLine.ExitCode.USAGE;
        }
        Path target = Objects.requireNonNullElse(folder, file.resolveSibling(""));
        RunOptions.createFolder(command, target);
        Path page = report.writeTo(target);
        command.getOut().println(report.text());
        command.getOut().println("Charts and details: " + page);
        // An earlier release may have stored a run that only partly failed, and scripts that draw it keep working.
        return report.failure().filter(Failure::total).isPresent()
                ? CommandLine.ExitCode.SOFTWARE
                : CommandLine.ExitCode.OK;
    }
}
