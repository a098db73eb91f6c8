package headgate.core.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a configuration comes from, at start and on each reload. */
public interface ConfigSource {

    /** Reads the configuration afresh, with the command line's overrides applied. */
    Config load() throws ConfigException;

    /** The file to watch, if there is one. */
    @Nullable
    Path file();
}
