package headgate.core.routing;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target's path, cut into segments. A segment's name has its escapes decoded and its {@code ;parameters} removed.
 * Cutting comes first, so {@code %2F} is no separator.
 */
final class RawPath {
    /** The spellings that servers may or may not treat as plain; see {@link #resolved}. */
    private static final int KEEP_EMPTY = 1;

    private static final int KEEP_ESCAPED_DOTS = 2;
    private static final int KEEP_DOTS_WITH_PARAMETERS = 4;
    private static final int ALL_DOUBTS = KEEP_EMPTY | KEEP_ESCAPED_DOTS | KEEP_DOTS_WITH_PARAMETERS;

    private record Segment(String name, boolean escaped, boolean hasParameters, int end) {
        boolean isDots() {
            return name.equals(".") || name.equals("..");
        }
    }

    private final String target;
    private final List<Segment> segments = new ArrayList<>();
    private boolean hasDots;

    RawPath(String target) {
        this.target = target;
        int query = target.indexOf('?');
        int pathEnd = query < 0 ? target.length() : query;
        for (int start = 1, end; start <= pathEnd; start = end + 1) {
            int slash = target.indexOf('/', start, pathEnd);
            end = slash < 0 ? pathEnd : slash;
            int semicolon = target.indexOf(';', start, end);
            String raw = target.substring(start, semicolon < 0 ? end : semicolon);
            boolean escaped = raw.indexOf('%') >= 0;
            Segment segment = new Segment(escaped ? decode(raw) : raw, escaped, semicolon >= 0, end);
            hasDots |= segment.isDots();
            segments.add(segment);
        }
    }

    /** The names that routes match on. */
    List<String> normalised() {
        return resolved(0);
    }

    /** Every other way that a server may read the dot segments: left in, or resolved in only some spellings. */
    List<List<String>> otherReadings() {
        if (!hasDots) {
            return List.of();
        }
        List<List<String>> readings = new ArrayList<>();
        readings.add(segments.stream()
                .map(Segment::name)
                .filter(name -> !name.isEmpty())
                .toList());
        for (int doubts = 1; doubts <= ALL_DOUBTS; doubts++) {
            readings.add(resolved(doubts));
        }
        return readings;
    }

    /** The target without its first names, or null where dot segments mean that the cut would change its meaning. */
    @Nullable
    String strip(int names) {
        int cut = 0;
        int depth = 0;
        for (Segment segment : segments) {
            if (segment.name.isEmpty()) {
                continue;
            }
            if (!segment.isDots()) {
                cut = ++depth == names ? segment.end : cut;
            } else if (depth < names || (segment.name.equals("..") && --depth < names)) {
                return null;
            }
        }
        return target.startsWith("/", cut) ? target.substring(cut) : "/" + target.substring(cut);
    }

    private List<String> resolved(int doubts) {
        List<String> names = new ArrayList<>(segments.size());
        for (Segment segment : segments) {
            boolean keptAsName = (segment.escaped && (doubts & KEEP_ESCAPED_DOTS) != 0)
                    || (segment.hasParameters && (doubts & KEEP_DOTS_WITH_PARAMETERS) != 0);
            if (!segment.isDots() || keptAsName) {
                if (!segment.name.isEmpty() || (doubts & KEEP_EMPTY) != 0) {
                    names.add(segment.name);
                }
            } else if (segment.name.equals("..") && !names.isEmpty()) {
                names.removeLast();
            }
        }
        if ((doubts & KEEP_EMPTY) != 0) {
            names.removeIf(String::isEmpty);
        }
        return names;
    }

    /** One char a byte. A percent sign that starts no escape stands for itself. */
    private static String decode(String raw) {
        StringBuilder name = new StringBuilder(raw.length());
        for (int i = 0; i < raw.length(); i++) {
            if (raw.charAt(i) == '%'
                    && i + 2 < raw.length()
                    && HexFormat.isHexDigit(raw.charAt(i + 1))
                    && HexFormat.isHexDigit(raw.charAt(i + 2))) {
                name.append((char) HexFormat.fromHexDigits(raw, i + 1, i + 3));
                i += 2;
            } else {
                name.append(raw.charAt(i));
            }
        }
        return name.toString();
    }
}
