package headgate.core.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What routes match on: one reading of a request, or all the requests that another route takes.
 *
 * @param methods empty for every method there is
 * @param headers the values of each header's lines, by its name in lower case
 */
record RouteQuery(Set<String> methods, @Nullable String host, List<String> path, Map<String, Set<String>> headers) {
    RouteQuery withPath(List<String> other) {
        return new RouteQuery(methods, host, other, headers);
    }

    /** As a server reads it that ignores the case of methods and paths, and takes "_" in a header's name for "-". */
    RouteQuery folded() {
        return new RouteQuery(upperCase(methods), host, lowerCase(path), headers.isEmpty() ? headers : hyphenated());
    }

    private Map<String, Set<String>> hyphenated() {
        Map<String, Set<String>> hyphenated = new HashMap<>();
        headers.forEach((name, values) -> hyphenated
                .computeIfAbsent(name.replace('_', '-'), _ -> new HashSet<>())
                .addAll(values));
        return hyphenated;
    }

    private static Set<String> upperCase(Set<String> methods) {
        return methods.size() == 1
                ? Set.of(methods.iterator().next().toUpperCase(Locale.ROOT))
                : methods.stream()
                        .map(method -> method.toUpperCase(Locale.ROOT))
                        .collect(Collectors.toSet());
    }

    static List<String> lowerCase(List<String> names) {
        List<String> lower = new ArrayList<>(names);
        lower.replaceAll(name -> name.toLowerCase(Locale.ROOT));
        return lower;
    }
}
