package headgate.perf;

import headgate.perf.suite.CoresSuite;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The suites that need no argument, in the order in which they run. */
enum Suite {
    OVERHEAD,
    OVERLOAD,
    SCALE,
    CORES,
    THREADS,
    SIMULATE;

    /** What runs where none is named. The cores suite is long, and on a small machine it has only one point. */
    static Set<Suite> usual(boolean quick, int machineCores) {
        boolean cores = !quick && CoresSuite.of(quick, machineCores).drawsACurve();
        return cores ? EnumSet.allOf(Suite.class) : EnumSet.complementOf(EnumSet.of(CORES));
    }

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
