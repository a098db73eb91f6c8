package headgate.core.routing;

import headgate.core.config.RouteConfig;
import headgate.core.http.Fields;
import headgate.core.http.Prefix;
import headgate.core.http.Syntax;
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
 * Finds the first route that matches a request.
 *
 * <p>Servers disagree on what a path means. Many decode {@code %2F} before they route, and some ignore case. So a
 * {@linkplain RouteConfig#isGuard guard} also takes every request that such a server would read as one of the guard's.
 */
public final class Router {
    /** Where a request goes. */
    public sealed interface Result {}

    /** The route's place in the file, the target without the prefix that the route cuts, and that prefix. */
    public record Match(int index, String rest, @Nullable Prefix prefix) implements Result {
        /** What the server gets. */
        public String target() {
            if (prefix == null) {
                return rest;
            }
            String joined = prefix.inner() + rest;
            return joined.startsWith("/") ? joined : "/" + joined;
        }
    }

    /** Why a request goes nowhere. */
    public enum Miss implements Result {
        NO_ROUTE,
        /** A server could read the path as that of another route. */
        AMBIGUOUS
    }

    private record Entry(
            RoutePattern pattern, boolean guard, @Nullable String newPrefix) {}

    private final List<Entry> entries = new ArrayList<>();
    private final RouteIndex exact = new RouteIndex();

    /** Null if no route is a guard. */
    private final @Nullable RouteIndex folded;

    /** In lower case and with hyphens. */
    private final Set<String> headerNames;

    private final boolean needsHost;
    private final boolean needsPath;

    public Router(List<RouteConfig> routes) {
        folded = routes.size() > 1 && routes.stream().anyMatch(RouteConfig::isGuard) ? new RouteIndex() : null;
        for (RouteConfig route : routes) {
            RoutePattern pattern = RoutePattern.of(route);
            String newPrefix = route.newPrefix();
            boolean rewrites = newPrefix != null
                    && !(newPrefix.isEmpty() && pattern.prefix().isEmpty());
            entries.add(new Entry(pattern, route.isGuard(), rewrites ? newPrefix : null));
            exact.add(pattern);
            if (folded != null) {
                folded.add(pattern.folded());
            }
        }
        headerNames = entries.stream()
                .flatMap(entry -> entry.pattern.headers().keySet().stream())
                .map(name -> name.replace('_', '-'))
                .collect(Collectors.toUnmodifiableSet());
        needsHost = entries.stream().anyMatch(entry -> !entry.pattern.hosts().isEmpty());
        needsPath = entries.stream().anyMatch(entry -> !entry.pattern.prefix().isEmpty() || entry.newPrefix != null);
    }

    public Result route(String method, @Nullable String host, String target, Fields fields) {
        RawPath path = needsPath ? new RawPath(target) : RawPath.ROOT;
        RouteQuery query = query(method, host, path, fields);
        int index = exact.first(query);
        for (List<String> reading : path.otherReadings()) {
            if (exact.first(query.withPath(reading)) != index) {
                return Miss.AMBIGUOUS;
            }
        }
        if (folded != null) {
            for (int guard : otherGuards(folded, query, path, index)) {
                if (isGuard(index) || (entries.get(guard).newPrefix != null && path.hasHiddenSlashes())) {
                    return Miss.AMBIGUOUS;
                }
                index = guard;
            }
        }
        return index == RouteIndex.NONE ? Miss.NO_ROUTE : match(index, path, target);
    }

    RouteQuery query(String method, @Nullable String host, RawPath path, Fields fields) {
        String hostName = needsHost && host != null ? Syntax.hostName(RawPath.decode(host)) : null;
        return new RouteQuery(Set.of(method), hostName, path.normalised(), headers(fields));
    }

    private Map<String, Set<String>> headers(Fields fields) {
        if (headerNames.isEmpty()) {
            return Map.of();
        }
        Map<String, Set<String>> headers = new HashMap<>();
        fields.forEach((name, value) -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (headerNames.contains(lower.replace('_', '-'))) {
                headers.computeIfAbsent(lower, _ -> new HashSet<>()).add(value);
            }
        });
        return headers;
    }

    /** The guards, apart from the route that matched, that some server's reading of the request leads to. */
    private Set<Integer> otherGuards(RouteIndex foldedIndex, RouteQuery query, RawPath path, int matched) {
        Set<Integer> guards = new HashSet<>();
        for (List<String> reading : path.everyReading()) {
            RouteQuery read = query.withPath(reading);
            for (int found : new int[] {exact.first(read), foldedIndex.first(read.folded())}) {
                if (found != matched && isGuard(found)) {
                    guards.add(found);
                }
            }
        }
        return guards;
    }

    private boolean isGuard(int index) {
        return index != RouteIndex.NONE && entries.get(index).guard;
    }

    private Result match(int index, RawPath path, String target) {
        Entry entry = entries.get(index);
        if (entry.newPrefix == null || target.equals("*")) {
            return new Match(index, target, null);
        }
        int names = entry.pattern.prefix().size();
        String rest = path.after(names);
        if (rest == null || (!entry.newPrefix.isEmpty() && path.mayClimbOutOf(names))) {
            return Miss.AMBIGUOUS;
        }
        return new Match(index, rest, Prefix.of(path.normalised().subList(0, names), entry.newPrefix));
    }
}
