package headgate.cli;

import headgate.core.config.Overrides;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that win over the file. */
final class OverrideOptions {
    @Option(names = "--engine", paramLabel = "ENGINE", description = "loom (the default) or reactive.")
    private @Nullable String engine;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Where clients connect: host:port, or a port on 127.0.0.1 (default: 8080).")
    private @Nullable String listen;

    @Option(
            names = "--admin",
            paramLabel = "ADDRESS",
            description = "Where the dashboard, status and metrics are (default: 9901).")
    private @Nullable String admin;

    Overrides overrides() {
        return new Overrides(engine, listen, admin);
    }
}
