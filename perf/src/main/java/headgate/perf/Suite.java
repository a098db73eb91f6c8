package headgate.perf;

import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The suites that need no argument, in the order in which they run. */
enum Suite {
    OVERHEAD,
    OVERLOAD,
    SCALE,
    THREADS,
    SIMULATE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Picocli's own conversion would call a misspelt name an unmatched argument, and list no suite. */
    static Suite named(String word, CommandLine command) {
        return Arrays.stream(values())
                .filter(suite -> suite.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        command,
                        "'" + word + "' is no suite; there are " + Arrays.toString(values())
                                + ", and the commands service, report and jmh"));
    }
}
