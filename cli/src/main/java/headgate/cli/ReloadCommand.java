package headgate.cli;

import headgate.core.config.ConfigException;
import headgate.core.process.log.Logs;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(name = "reload", description = "Makes a running gateway read its file again, and says what changed.")
final class ReloadCommand implements Callable<Integer> {
    @Mixin
    private AdminOption admin = new AdminOption();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, ConfigException {
        JsonNode result = admin.client().reload();
        if (result.hasNonNull("errors")) {
            PrintWriter err = spec.commandLine().getErr();
            result.path("errors").forEach(error -> err.println(Logs.printable(error.asString(""))));
            err.println("Nothing was changed: the gateway runs on as before.");
            return ExitCode.USAGE;
        }
        PrintWriter out = spec.commandLine().getOut();
        JsonNode changes = result.path("changes");
        String generation = Logs.printable(result.path("generation").asString(""));
        String same = ": nothing changed. Saving the file reloads it too, so an edit may be in force already.";
        out.println("Reloaded, generation " + generation + (changes.isEmpty() ? same : ":"));
        changes.forEach(change -> out.println("  " + Logs.printable(change.asString(""))));
        return ExitCode.OK;
    }
}
