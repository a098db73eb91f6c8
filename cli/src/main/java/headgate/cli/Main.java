package headgate.cli;

import headgate.core.config.ConfigException;
import headgate.core.process.log.Logs;
import headgate.perf.PerfCommand;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command. A command throws {@link ConfigException} or {@link IOException} with the user's message. */
@Command(
        name = "headgate",
        description = "An HTTP reverse proxy that keeps a service alive under overload.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false)
public final class Main {
    private static final String FOOTER = """

            Examples:
              headgate demo                      watch a service drown, then thrive
              headgate run --to 127.0.0.1:9000   protect a service, with no file
              headgate check --print             show headgate.yaml with its defaults
              headgate aot                       make the caches that speed up a start
              headgate help run                  the options of one command

            Exit status: 0 success, 1 failure at run time, 2 bad usage or a bad file.
            JAVA_OPTS adds flags for the JVM.""";

    private Main() {}

    public static void main(String[] args) {
        Logs.install();
        // Picocli builds each command's model by reflection, which a gateway's start should not wait for.
        boolean run = args.length > 0 && args[0].equals("run");
        System.exit((run ? commandLine(RunCommand.class) : commandLine()).execute(args));
    }

    static CommandLine commandLine() {
        return commandLine(
                DemoCommand.class,
                RunCommand.class,
                CheckCommand.class,
                StatusCommand.class,
                ReloadCommand.class,
                PerfCommand.class,
                HelpCommand.class);
    }

    private static CommandLine commandLine(Class<?>... subcommands) {
        CommandLine command = new CommandLine(new Main());
        for (Class<?> subcommand : subcommands) {
            command.addSubcommand(subcommand);
        }
        command.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::badUsage)
                .setExecutionExceptionHandler(Main::failed);
        command.getCommandSpec().usageMessage().footer(FOOTER).synopsisSubcommandLabel("COMMAND");
        return command;
    }

    private static int badUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        if (args.length == 0) {
            command.usage(err);
            return ExitCode.USAGE;
        }
        err.println("headgate: " + Logs.printable(String.valueOf(mistake.getMessage())));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int failed(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        PrintWriter err = command.getErr();
        return switch (failure) {
            case ConfigException bad -> {
                bad.errors().forEach(error -> err.println(Logs.printable(error)));
                yield ExitCode.USAGE;
            }
            case IOException _ -> {
                err.println("headgate: " + Logs.printable(String.valueOf(failure.getMessage())));
                yield ExitCode.SOFTWARE;
            }
            default -> throw failure;
        };
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"headgate " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
