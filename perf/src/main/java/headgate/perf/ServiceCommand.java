package headgate.perf;

import headgate.perf.load.Request;
import headgate.perf.suite.ServiceSuite;
import headgate.perf.suite.UsersService;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "service",
        description = {
            "Finds where your own service saturates, and prints the YAML to use.",
            "It overloads the service on purpose. Aim it only at one that you may overload."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServiceCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    RunOptions options;

    @Mixin
    RequestOptions sending;

    @Option(names = "--to", required = true, paramLabel = "URL", description = "Where the requests go.")
    String to;

    @Option(
            names = "--max-rate",
            paramLabel = "N",
            description = "The most requests a second (default: ${DEFAULT-VALUE}).")
    int maxRate = 1000;

    @Option(
            names = "--max-seconds",
            paramLabel = "N",
            description = "The most seconds of load, in all (default: 180, or 60 with --quick).")
    @Nullable
    Integer maxSeconds;

    @Option(
            names = "--deadline-ms",
            paramLabel = "N",
            description = "When a client gives up (default: ${DEFAULT-VALUE}).")
    int deadlineMillis = 2000;

    @Override
    public Integer call() throws IOException, InterruptedException {
        int seconds = Objects.requireNonNullElse(maxSeconds, options.quick ? 60 : 180);
        within("--max-rate", maxRate, 1, 50_000);
        within("--max-seconds", seconds, 30, 3600);
        within("--deadline-ms", deadlineMillis, 1, 60_000);
        URI target = target();
        UsersService service = new UsersService(
                URI.create(target.getScheme() + "://" + target.getRawAuthority()),
                requests(target),
                Duration.ofMillis(deadlineMillis));
        return options.measure(spec.commandLine(), measurement -> {
            spec.commandLine()
                    .getErr()
                    .printf(
                            "Sending %s at most %d requests a second, for at most %d s in all. Ctrl-C stops it.%n",
                            target.getRawAuthority(), maxRate, seconds);
            measurement.plan(new ServiceSuite(service, maxRate, Duration.ofSeconds(seconds)));
        });
    }

    private List<Request> requests(URI target) {
        try {
            return sending.requests(target);
        } catch (IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private URI target() {
        String[] parts = (to.contains("://") ? to : "http://" + to).strip().split("://", 2);
        String scheme = parts[0].toLowerCase(Locale.ROOT);
        try {
            URI uri = new URI(scheme + "://" + parts[1]).parseServerAuthority();
            if (!Set.of("http", "https").contains(scheme) || uri.getHost() == null || uri.getPort() > 65_535) {
                throw refusal("--to needs an http or https URL, such as http://127.0.0.1:9000/search?q=a");
            }
            if (uri.getRawUserInfo() != null) {
                throw refusal("--to cannot carry a user name or password");
            }
            return uri;
        } catch (URISyntaxException e) {
            throw refusal("--to is not a URL: " + e.getReason());
        }
    }

    private void within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw refusal("%s must be from %d to %d, not %d".formatted(option, least, most, value));
        }
    }

    private ParameterException refusal(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
