package headgate.limits.internal.yaml;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Errors or warnings, told once each and in the order of the file. */
final class Findings {
    private static final int MOST_TOLD = 100;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

    private record Finding(Place place, String message) {}

    // A set, since a mistake under an anchor is met again through each alias.
    private final Set<Finding> found = new LinkedHashSet<>();

    void add(Place place, String message) {
        found.add(new Finding(place, message));
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        found.stream()
                .sorted(Comparator.<Finding>comparingInt(f -> f.place().line())
                        .thenComparingInt(f -> f.place().column()))
                .limit(MOST_TOLD)
                .forEach(f -> lines.add(line(f.place(), f.message())));
        if (found.size() > MOST_TOLD) {
            lines.add("and " + (found.size() - MOST_TOLD) + " more");
        }
        return lines;
    }

    /** Invisible characters are spelled out: they are often the mistake, and must not steer a terminal. */
    static String line(Place place, String message) {
        return INVISIBLE
                .matcher(place + ": " + message)
                .replaceAll(match -> "<U+%04X>".formatted(match.group().codePointAt(0)));
    }
}
