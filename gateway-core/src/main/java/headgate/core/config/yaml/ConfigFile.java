package headgate.core.config.yaml;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.Overrides;
import headgate.limits.internal.yaml.Document;
import headgate.limits.internal.yaml.YamlException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A configuration in a YAML or JSON file. */
public final class ConfigFile implements ConfigSource {
    private final Path file;
    private final Overrides overrides;
    private volatile List<String> warned = List.of();

    public ConfigFile(Path file) {
        this(file, Overrides.NONE);
    }

    public ConfigFile(Path file, Overrides overrides) {
        this.file = file;
        this.overrides = overrides;
    }

    /** Reads text as if it were {@code headgate.yaml} in the working directory. */
    public static Config parse(String yaml) throws ConfigException {
        return read(yaml, System.getenv()).config();
    }

    static Reading read(String yaml, Map<String, String> environment) throws ConfigException {
        try {
            return new Reading(Document.parse("headgate.yaml", yaml, environment), Overrides.NONE, Path.of(""));
        } catch (YamlException e) {
            throw new ConfigException(e.errors());
        }
    }

    public Reading read() throws ConfigException {
        try {
            return new Reading(Document.read(file, System.getenv()), overrides, file.resolveSibling(""));
        } catch (YamlException e) {
            throw new ConfigException(e.errors());
        }
    }

    /** Logs each warning that the last load did not have. */
    @Override
    public Config load() throws ConfigException {
        Reading reading = read();
        List<String> warnings = reading.warnings();
        for (String warning : warnings) {
            if (!warned.contains(warning)) {
                System.getLogger(ConfigFile.class.getName()).log(Level.WARNING, warning.replace(" warning: ", " "));
            }
        }
        warned = warnings;
        return reading.config();
    }

    @Override
    public Path file() {
        return file.toAbsolutePath();
    }
}
