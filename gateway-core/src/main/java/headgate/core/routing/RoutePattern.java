package headgate.core.routing;

import headgate.core.config.RouteConfig;
import headgate.core.http.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one route matches.
 *
 * @param prefix the names of the path's segments
 * @param headers by name in lower case
 */
record RoutePattern(List<String> hosts, List<String> prefix, Set<String> methods, SortedMap<String, String> headers) {
    /** Stands for any one segment, or any value of a header. */
    static final String ANY = "*";

    static RoutePattern of(RouteConfig route) {
        SortedMap<String, String> headers = new TreeMap<>();
        route.headers()
                .forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), Syntax.bytesOf(value.reveal())));
        List<String> prefix = new RawPath(Syntax.bytesOf(route.path())).normalised();
        return new RoutePattern(route.host(), prefix, route.methods(), headers);
    }

    /** The pattern for requests that have been {@linkplain RouteQuery#folded folded}. */
    RoutePattern folded() {
        SortedMap<String, String> hyphenated = new TreeMap<>();
        headers.forEach((name, value) -> hyphenated.put(name.replace('_', '-'), value));
        return new RoutePattern(hosts, RouteQuery.lowerCase(prefix), methods, hyphenated);
    }

    boolean takesHost(@Nullable String name) {
        return hosts.isEmpty()
                || (name != null
                        && hosts.stream()
                                .anyMatch(host -> host.startsWith("*.")
                                        ? name.length() >= host.length() && name.endsWith(host.substring(1))
                                        : name.equals(host)));
    }

    boolean takesPath(List<String> path) {
        return path.size() >= prefix.size()
                && IntStream.range(0, prefix.size())
                        .allMatch(
                                i -> prefix.get(i).equals(ANY) || prefix.get(i).equals(path.get(i)));
    }

    /** {@code all} is empty for every method there is. */
    boolean takesMethods(Set<String> all) {
        return methods.isEmpty() || (!all.isEmpty() && methods.containsAll(all));
    }

    boolean takesHeaders(Map<String, Set<String>> sent) {
        if (headers.isEmpty()) {
            return true;
        }
        return headers.keySet().stream().allMatch(name -> takesHeader(name, sent));
    }

    boolean takesHeader(String name, Map<String, Set<String>> sent) {
        Set<String> values = sent.get(name);
        String wanted = headers.get(name);
        return values != null && (ANY.equals(wanted) || values.contains(wanted));
    }
}
