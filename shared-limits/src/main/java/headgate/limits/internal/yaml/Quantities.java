package headgate.limits.internal.yaml;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers with units: times, sizes and shares. */
public final class Quantities {
    private static final String NUMBER = "(\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20})";
    private static final Pattern BARE = Pattern.compile(NUMBER);
    private static final Pattern TERM = Pattern.compile(NUMBER + "\\h*+([a-zµμ]++)\\h*+");
    private static final Pattern PERCENT = Pattern.compile(NUMBER + "\\h*+%");
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1000 * MILLISECOND;
    private static final long DAY = 86_400 * SECOND;

    /** The first name is the one that is printed. */
    private record Unit(long worth, List<String> names) {
        Unit(long worth, String... names) {
            this(worth, List.of(names));
        }
    }

    /** Units from the largest down. A time may have several terms, as in {@code 1m30s}. */
    private record Scale(List<Unit> units, boolean sums, String expected) {}

    private static final Scale TIME = new Scale(
            List.of(
                    new Unit(DAY, "d", "day", "days"),
                    new Unit(3600 * SECOND, "h", "hr", "hrs", "hour", "hours"),
                    new Unit(60 * SECOND, "m", "min", "mins", "minute", "minutes"),
                    new Unit(SECOND, "s", "sec", "secs", "second", "seconds"),
                    new Unit(MILLISECOND, "ms", "msec", "millis", "millisecond", "milliseconds"),
                    new Unit(1000, "us", "µs", "μs"),
                    new Unit(1, "ns")),
            true,
            "is not a time; write a number and a unit, such as 500ms, 2s or 1m30s");

    // A lone k, m or g is binary, as for nginx and the JVM.
    private static final Scale SIZE = new Scale(
            List.of(
                    new Unit(1L << 40, "TiB", "ti", "t"),
                    new Unit(1_000_000_000_000L, "TB"),
                    new Unit(1L << 30, "GiB", "gi", "g"),
                    new Unit(1_000_000_000, "GB"),
                    new Unit(1L << 20, "MiB", "mi", "m"),
                    new Unit(1_000_000, "MB"),
                    new Unit(1L << 10, "KiB", "ki", "k"),
                    new Unit(1000, "kB"),
                    new Unit(1, "B", "byte", "bytes")),
            false,
            "is not a size; write a number and a unit, such as 512B, 32KiB or 1GiB");

    /** A time that may be zero. */
    public static final Form<Duration> DELAY = time(0);

    /** A time that may not: elsewhere a timeout of zero means "never", and here it would mean "always". */
    public static final Form<Duration> TIMEOUT = time(MILLISECOND);

    /** A share from 0 to 1, written as a percentage. */
    public static final Form<Double> SHARE = new Form<>(Quantities::readShare, Quantities::writeShare, false);

    private Quantities() {}

    /** A number of bytes. */
    public static Form<Long> size(long least, long most) {
        return new Form<>(
                text -> within(readSize(text), least, most, SIZE),
                bytes -> bytes == 0 ? "0B" : write(bytes, SIZE),
                false);
    }

    private static Form<Duration> time(long leastNanos) {
        return new Form<>(
                text -> Duration.ofNanos(within(readTime(text), leastNanos, 365 * DAY, TIME)),
                time -> time.isZero() ? "0s" : write(time.toNanos(), TIME),
                false);
    }

    private static BigDecimal readSize(String text) {
        return BARE.matcher(text).matches() ? new BigDecimal(text) : read(text, SIZE);
    }

    private static BigDecimal readTime(String text) {
        if (!BARE.matcher(text).matches()) {
            return read(text, TIME);
        }
        if (new BigDecimal(text).signum() != 0) {
            throw new IllegalArgumentException("has no unit; write " + text + "s or " + text + "ms");
        }
        return BigDecimal.ZERO;
    }

    private static BigDecimal read(String written, Scale scale) {
        if (written.startsWith("-")) {
            throw new IllegalArgumentException("is negative");
        }
        String text = written.toLowerCase(Locale.ROOT);
        Matcher term = TERM.matcher(text);
        BigDecimal total = BigDecimal.ZERO;
        long previous = Long.MAX_VALUE;
        int done = 0;
        do {
            boolean found = term.region(done, text.length()).lookingAt() && (done == 0 || scale.sums());
            long worth = found ? worthOf(term.group(2), scale) : Long.MAX_VALUE;
            if (worth >= previous) {
                throw new IllegalArgumentException(scale.expected());
            }
            total = total.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(worth)));
            previous = worth;
            done = term.end();
        } while (done < text.length());
        return total;
    }

    private static long worthOf(String name, Scale scale) {
        for (Unit unit : scale.units()) {
            for (String known : unit.names()) {
                if (known.equalsIgnoreCase(name)) {
                    return unit.worth();
                }
            }
        }
        throw new IllegalArgumentException(scale.expected());
    }

    private static long within(BigDecimal value, long least, long most, Scale scale) {
        if (value.compareTo(BigDecimal.valueOf(least)) < 0) {
            throw new IllegalArgumentException("is too small; the least is " + write(least, scale));
        }
        if (value.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw new IllegalArgumentException("is too large; the most is " + write(most, scale));
        }
        return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    private static String write(long value, Scale scale) {
        Unit largest = scale.units().stream()
                .filter(unit -> value % unit.worth() == 0)
                .findFirst()
                .orElseThrow();
        return value / largest.worth() + largest.names().get(0);
    }

    private static double readShare(String text) {
        Matcher percent = PERCENT.matcher(text);
        if (percent.matches()) {
            double share = new BigDecimal(percent.group(1)).movePointLeft(2).doubleValue();
            if (share > 1) {
                throw new IllegalArgumentException("is too large; the most is 100%");
            }
            return share;
        }
        if (!BARE.matcher(text).matches()) {
            throw new IllegalArgumentException("is not a percentage, such as 10%");
        }
        double share = Double.parseDouble(text);
        if (share >= 1) {
            throw new IllegalArgumentException("has no unit; write a percentage, such as " + text + "%");
        }
        return share;
    }

    private static String writeShare(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }
}
