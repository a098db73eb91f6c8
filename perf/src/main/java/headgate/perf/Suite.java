package headgate.perf;

import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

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

    static final class Converter implements ITypeConverter<Suite> {
        @Override
        public Suite convert(String word) {
            return Arrays.stream(values())
                    .filter(suite -> suite.name().equalsIgnoreCase(word))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("'" + word + "' is no suite; there are "
                            + Arrays.toString(values()) + ", and the commands service, report and jmh"));
        }
    }
}
