package headgate.core.routing;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A target's path, cut into segments. A segment's name has its escapes decoded and its {@code ;parameters} removed.
 * Cutting comes first, so {@code %2F} is no separator.
 */
final class RawPath {
    static final RawPath ROOT = new RawPath("");

    private static final Pattern ESCAPED_SLASH = Pattern.compile("%2[fF]");
    private static final Pattern ANY_SLASH = Pattern.compile("%2[fF]|%5[cC]|\\\\");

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
    private boolean hasHiddenSlashes;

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
            Segment segment = new Segment(decode(raw), escaped, semicolon >= 0, end);
            hasDots |= segment.isDots();
            hasHiddenSlashes |= (escaped || semicolon >= 0 || raw.indexOf('\\') >= 0)
                    && ANY_SLASH.matcher(target).region(start, end).find();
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

    /** True if the path has a backslash or an escaped slash, which some servers take for a separator. */
    boolean hasHiddenSlashes() {
        return hasHiddenSlashes;
    }

    /** Every way that a server may read the dot segments and the hidden slashes. */
    List<List<String>> everyReading() {
        if (!hasDots && !hasHiddenSlashes) {
            return List.of(normalised());
        }
        List<List<String>> readings = new ArrayList<>();
        for (RawPath spelling :
                hasHiddenSlashes ? List.of(this, cutAt(ESCAPED_SLASH), cutAt(ANY_SLASH)) : List.of(this)) {
            readings.add(spelling.normalised());
            readings.addAll(spelling.otherReadings());
        }
        return readings;
    }

    /** True if a server that cuts at hidden slashes would find dot segments that lead out of the first names. */
    boolean mayClimbOutOf(int names) {
        if (!hasHiddenSlashes) {
            return false;
        }
        String rest = after(names);
        return rest == null
                || new RawPath(rest).cutAt(ESCAPED_SLASH).after(0) == null
                || new RawPath(rest).cutAt(ANY_SLASH).after(0) == null;
    }

    private RawPath cutAt(Pattern slash) {
        return new RawPath(slash.matcher(target).replaceAll("/"));
    }

    /** The target after its first names, or null where dot segments mean that the cut would change its meaning. */
    @Nullable
    String after(int names) {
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
        return target.substring(cut);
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
    static String decode(String raw) {
        if (raw.indexOf('%') < 0) {
            return raw;
        }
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
