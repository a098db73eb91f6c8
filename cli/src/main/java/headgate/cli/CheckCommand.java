package headgate.cli;

import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.config.yaml.Reading;
import headgate.core.process.log.Logs;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Reads a file as {@code run} would, and starts nothing. */
@Command(name = "check", description = "Finds every mistake in a file, and starts nothing.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "The YAML file (default: " + RunCommand.USUAL_FILE + ").")
    private Path file = Path.of(RunCommand.USUAL_FILE);

    @Option(names = "--print", description = "Write the file with its defaults filled in and its secrets left out.")
    private boolean print;

    @ArgGroup(exclusive = false)
    private @Nullable ExplainOptions explain;

    @Mixin
    private OverrideOptions options = new OverrideOptions();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws ConfigException {
        Reading reading = new ConfigFile(file, options.overrides()).read();
        if (reading.config().frameworkFile() != null) {
            Engines.load(reading.config().engine()).check(reading.config());
        }
        reading.warnings().forEach(command.commandLine().getErr()::println);
        PrintWriter out = command.commandLine().getOut();
        if (print) {
            out.print(reading.yaml());
        }
        if (explain != null) {
            // As comments after --print, so that the output is still a file.
            explain.explain(reading.config(), command.commandLine())
                    .forEach(line -> out.println((print ? "# " : "") + Logs.printable(line)));
        } else if (!print) {
            out.println(Logs.printable(file.toString()) + ": ok"
                    + (reading.warnings().isEmpty() ? "" : ", with warnings"));
        }
        out.flush();
        return ExitCode.OK;
    }
}
