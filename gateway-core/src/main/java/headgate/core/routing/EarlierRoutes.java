package headgate.core.routing;

import headgate.core.config.RouteConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The routes read so far, for finding a later one that can never match. */
public final class EarlierRoutes {
    private final RouteIndex index = new RouteIndex();
    private final List<String> names = new ArrayList<>();

    /** Returns the name of an earlier route that takes this one's requests, or null if any is left for it. */
    public @Nullable String add(RouteConfig route) {
        RoutePattern pattern = RoutePattern.of(route);
        Map<String, Set<String>> headers = new HashMap<>();
        pattern.headers().forEach((name, value) -> headers.put(name, Set.of(value)));
        // A star in a query matches only a star, so the pattern itself stands for all of its requests.
        int[] covers = pattern.hosts().isEmpty()
                ? new int[] {index.first(new RouteQuery(pattern.methods(), null, pattern.prefix(), headers))}
                : pattern.hosts().stream()
                        .mapToInt(
                                host -> index.first(new RouteQuery(pattern.methods(), host, pattern.prefix(), headers)))
                        .toArray();
        index.add(pattern);
        names.add(route.name());
        for (int cover : covers) {
            if (cover == RouteIndex.NONE) {
                return null;
            }
        }
        return names.get(covers[0]);
    }
}
