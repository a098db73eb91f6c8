package headgate.cli;

import headgate.core.config.ConfigException;
import headgate.core.process.log.Logs;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Shows a running gateway's limits, traffic and servers.")
final class StatusCommand implements Callable<Integer> {
    private static final Duration EVERY = Duration.ofSeconds(1);
    private static final String HOME_AND_CLEAR = "\u001b[H\u001b[J";

    @Mixin
    private AdminOption admin = new AdminOption();

    @Option(names = "--watch", description = "Show it again each second, until Ctrl-C.")
    private boolean watch;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Override
    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null again where there is no terminal.
    public Integer call() throws IOException, ConfigException, InterruptedException {
        AdminClient client = admin.client();
        PrintWriter out = spec.commandLine().getOut();
        Console console = System.console();
        boolean redraw = watch && console != null && console.isTerminal();
        List<String> lines = StatusText.of(client.address(), client.status());
        while (true) {
            out.print(redraw ? HOME_AND_CLEAR : "");
            lines.forEach(line -> out.println(Logs.printable(line)));
            // System.out keeps its errors to itself, and a closed pipe is one.
            if (!watch || out.checkError() || System.out.checkError()) {
                return ExitCode.OK;
            }
            Thread.sleep(EVERY);
            out.println();
            lines = next(client);
        }
    }

    /** A watch outlasts a restart of the gateway. */
    private static List<String> next(AdminClient client) throws AdminClient.TokenException {
        try {
            return StatusText.of(client.address(), client.status());
        } catch (AdminClient.TokenException e) {
            throw e;
        } catch (IOException e) {
            return List.of("Waiting: " + e.getMessage());
        }
    }
}
