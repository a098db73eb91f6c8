package headgate.cli;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.Addresses;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.metrics.Telemetry;
import headgate.core.observe.GatewayStatus;
import headgate.core.process.RunningGateway;
import headgate.perf.load.Arrivals;
import headgate.perf.load.LimitedService;
import headgate.perf.load.OpenLoop;
import headgate.perf.load.Tally;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs a service, a gateway and their clients in this one process, so that nothing can be left behind. */
@Command(
        name = "demo",
        description = {
            "Shows a service drown with no limit, and then thrive behind a gradient.",
            "Brings its own service and load. Ends with Ctrl-C, or after 30 minutes."
        })
final class DemoCommand implements Callable<Integer> {
    private static final Duration LENGTH = Duration.ofMinutes(30);

    /** Each request at the service takes two of this process's sockets. */
    private static final int MAX_BACKLOG = 3000;

    /** Held here, because a logger that is collected forgets its level. */
    private final Logger refusalLog = Logger.getLogger(Telemetry.class.getName());

    @Option(names = "--streams", description = "The service is a language model that streams tokens.")
    private boolean streams;

    @Mixin
    private OverrideOptions options = new OverrideOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        // The demo's table says what the log's summary of refusals would, and is easier to read without it.
        refusalLog.setLevel(Level.SEVERE);
        DemoService kind = streams ? DemoService.TOKENS : DemoService.PAGES;
        try (LimitedService service = LimitedService.start(kind.capacity())) {
            boolean token = !System.getenv().getOrDefault("HEADGATE_TOKEN", "").isBlank();
            DemoFile file = new DemoFile(
                    Files.createTempDirectory("headgate-demo"),
                    service.uri(),
                    kind.capacity().workers(),
                    token);
            // Ctrl-C is the usual end, and so a success. Nothing here is worth a drain.
            Thread onSignal = new Thread(() -> {
                tidy(file);
                Runtime.getRuntime().halt(ExitCode.OK);
            });
            Runtime.getRuntime().addShutdownHook(onSignal);
            try {
                run(kind, service, file);
            } finally {
                Runtime.getRuntime().removeShutdownHook(onSignal);
                tidy(file);
            }
        }
        return ExitCode.OK;
    }

    private void run(DemoService kind, LimitedService service, DemoFile file)
            throws ConfigException, IOException, InterruptedException {
        ConfigFile source = new ConfigFile(file.path(), options.overrides());
        Config config = source.load();
        try (RunningGateway running = RunningGateway.start(source, config, Engines.load(config.engine()))) {
            PrintWriter out = spec.commandLine().getOut();
            URI proxy = url(running.proxyAddress());
            out.println("Dashboard  " + url(running.adminAddress()));
            out.println(
                    "Gateway    " + proxy + " (" + running.gateway().status().engine() + " engine)");
            out.println("Its file   " + file.path());
            out.println("Ctrl-C ends the demo.");

            DemoStory story = new DemoStory(out, file, kind);
            story.begin();
            Tally clients = new Tally();
            try (var _ = OpenLoop.start(
                    proxy.resolve(kind.work().path()),
                    Arrivals.random(_ -> story.rate(), LENGTH),
                    kind.clientsWait(),
                    clients)) {
                follow(story, clients, running, service);
            }
            story.say("The demo ends here, after " + LENGTH.toMinutes() + " minutes.");
        }
    }

    private static void follow(DemoStory story, Tally clients, RunningGateway running, LimitedService service)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (long last = start; last - start < LENGTH.toNanos(); ) {
            Thread.sleep(Duration.ofSeconds(1));
            long now = System.nanoTime();
            GatewayStatus.Pool pool = running.gateway().status().pools().getFirst();
            story.advance(clients.take(), (now - last) / 1e9, pool.limit(), service.inFlight());
            last = now;
            if (service.inFlight() > MAX_BACKLOG) {
                story.say("The service holds over " + Figures.count(MAX_BACKLOG)
                        + " requests. The demo empties it, as a crash and a restart would.");
                service.dropBacklog();
            }
        }
    }

    private void tidy(DemoFile file) {
        try {
            file.removeUnlessEdited();
        } catch (IOException e) {
            spec.commandLine().getErr().println("headgate: could not remove " + file.path());
        }
    }

    private static URI url(InetSocketAddress bound) {
        InetSocketAddress reachable = bound.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), bound.getPort())
                : bound;
        return URI.create("http://" + Addresses.print(reachable) + "/");
    }
}
