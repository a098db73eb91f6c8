package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import headgate.core.config.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads text for the tests of this package. */
final class Yaml {
    static final String POOL = "pools: {app: {servers: [9000]}}\n";

    private Yaml() {}

    static Reading read(String yaml) throws ConfigException {
        return ConfigFile.read(yaml, Map.of());
    }

    static List<String> errors(String yaml) {
        ConfigException refusal = catchThrowableOfType(ConfigException.class, () -> read(yaml));
        return Objects.requireNonNull(refusal, "the file was accepted").errors();
    }

    /** A row of a table as a file: {@code \n} and {@code \t} are spelled out, and POOL is a valid pools line. */
    static String row(String text) {
        return text.replace("\\n", "\n").replace("\\t", "\t").replace("POOL", POOL.strip()) + "\n";
    }
}
