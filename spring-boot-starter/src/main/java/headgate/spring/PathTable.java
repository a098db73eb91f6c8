package headgate.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import org.springframework.web.util.pattern.PatternParseException;

/** Values by path pattern. As with controllers, the most specific pattern wins. Filled at start, then only read. */
final class PathTable<T> {
    private record Entry<T>(PathPattern pattern, Optional<T> value) {}

    private final List<Entry<T>> entries = new ArrayList<>();

    /** Throws IllegalArgumentException if the pattern is malformed, or has another value already. */
    void put(String path, T value) {
        PathPattern pattern = parse(path);
        for (Entry<T> entry : entries) {
            if (entry.pattern.equals(pattern) && !entry.value.equals(Optional.of(value))) {
                throw new IllegalArgumentException(
                        "the path " + path + " is under both " + entry.value.orElseThrow() + " and " + value);
            }
        }
        add(new Entry<>(pattern, Optional.of(value)));
    }

    /** Keeps these paths from broader patterns. An equal or narrower one that is there already still wins. */
    void exempt(String path) {
        add(new Entry<>(parse(path), Optional.empty()));
    }

    @Nullable
    T find(PathContainer path) {
        for (Entry<T> entry : entries) {
            if (entry.pattern.matches(path)) {
                return entry.value.orElse(null);
            }
        }
        return null;
    }

    private void add(Entry<T> entry) {
        entries.add(entry);
        entries.sort((one, other) -> PathPattern.SPECIFICITY_COMPARATOR.compare(one.pattern, other.pattern));
    }

    private static PathPattern parse(String path) {
        PathPatternParser parser = PathPatternParser.defaultInstance;
        try {
            return parser.parse(parser.initFullPathPattern(path.strip()));
        } catch (PatternParseException e) {
            throw new IllegalArgumentException("the path " + path + " is no pattern: " + e.getMessage(), e);
        }
    }
}
