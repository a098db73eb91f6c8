package headgate.cli;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.yaml.Addresses;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.config.yaml.ServerFlags;
import headgate.core.process.RunningGateway;
import headgate.core.upstream.NameLookup;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the gateway until a signal drains it. */
@Command(
        name = "run",
        description = {
            "Runs the gateway, from a file or in front of --to.",
            "Saving the file or SIGHUP reloads it. SIGTERM or Ctrl-C drains and stops."
        })
final class RunCommand implements Callable<Integer> {
    static final String USUAL_FILE = "headgate.yaml";

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The YAML file (default: " + USUAL_FILE + ").")
    private @Nullable Path file;

    @Option(
            names = "--to",
            arity = "1..*",
            paramLabel = "URL",
            description = "Servers to protect with a gradient limit, in place of a file."
                    + " The admin token is then HEADGATE_TOKEN, if that is set.")
    private List<String> servers = new ArrayList<>();

    @Mixin
    private OverrideOptions options = new OverrideOptions();

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        try (RunningGateway gateway = start()) {
            gateway.awaitEnd();
        }
        return ExitCode.OK;
    }

    RunningGateway start() throws ConfigException, IOException {
        NameLookup.bypassJvmCache();
        ConfigSource source = source();
        Config config = source.load();
        RunningGateway gateway = RunningGateway.startWithSignals(source, config, Engines.load(config.engine()));
        String proxy = gateway.gateway().listeners().stream()
                .map(each -> (each.tls() == null ? "http://" : "https://") + Addresses.print(each.address()))
                .collect(Collectors.joining(", "));
        System.getLogger(RunCommand.class.getName())
                .log(
                        Level.INFO,
                        "Listening on " + proxy + " ("
                                + gateway.gateway().status().engine()
                                + " engine); the dashboard is at http://"
                                + bound(config.admin(), gateway.adminAddress()) + "/");
        return gateway;
    }

    /** The host as it was asked for, with the port that was given. */
    private static String bound(InetSocketAddress asked, InetSocketAddress given) {
        return Addresses.print(new InetSocketAddress(asked.getAddress(), given.getPort()));
    }

    private ConfigSource source() throws ConfigException {
        if (!servers.isEmpty()) {
            // --to takes every word that follows it, and "gateway.yaml" would pass for a host.
            if (file != null || servers.stream().anyMatch(server -> server.matches("(?i).*\\.(ya?ml|json)"))) {
                throw new ConfigException("headgate: give either a file or --to, not both");
            }
            return new ServerFlags(servers, options.overrides());
        }
        if (file == null && !Files.exists(Path.of(USUAL_FILE))) {
            throw new ConfigException("headgate: there is no " + USUAL_FILE
                    + " here; name a file, or a service, as in: headgate run --to 127.0.0.1:9000");
        }
        return new ConfigFile(file == null ? Path.of(USUAL_FILE) : file, options.overrides());
    }
}
