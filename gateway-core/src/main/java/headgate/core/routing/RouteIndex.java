package headgate.core.routing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first pattern that matches, at a cost that does not grow with their number. Patterns are filed by host,
 * then by each segment of the path, then by the value of one header. A search visits every branch that fits the query
 * and keeps the lowest place.
 */
final class RouteIndex {
    static final int NONE = Integer.MAX_VALUE;

    private record Filed(int place, RoutePattern pattern) {}

    /** The patterns whose path ends here, each list in the order of the file. */
    private static final class Node {
        final Map<String, Node> children = new HashMap<>();
        final List<Filed> withoutHeaders = new ArrayList<>(0);
        final Map<String, Map<String, List<Filed>>> byHeader = new HashMap<>();
    }

    private final Node anyHost = new Node();

    /** A wildcard is filed without its star, so it starts with a dot. */
    private final Map<String, Node> byWildcard = new HashMap<>();

    private final Map<String, Node> byHost = new HashMap<>();
    private int longestWildcard;
    private int size;

    /** The pattern's place is the number of those added before it. */
    void add(RoutePattern pattern) {
        Filed filed = new Filed(size++, pattern);
        if (pattern.hosts().isEmpty()) {
            file(anyHost, filed);
        }
        for (String host : pattern.hosts()) {
            if (host.startsWith("*.")) {
                longestWildcard = Math.max(longestWildcard, host.length() - 1);
                file(byWildcard.computeIfAbsent(host.substring(1), _ -> new Node()), filed);
            } else {
                file(byHost.computeIfAbsent(host, _ -> new Node()), filed);
            }
        }
    }

    private static void file(Node root, Filed filed) {
        Node node = root;
        for (String name : filed.pattern.prefix()) {
            node = node.children.computeIfAbsent(name, _ -> new Node());
        }
        Map.Entry<String, String> header = filed.pattern.headers().firstEntry();
        if (header == null) {
            node.withoutHeaders.add(filed);
        } else {
            node.byHeader
                    .computeIfAbsent(header.getKey(), _ -> new HashMap<>())
                    .computeIfAbsent(header.getValue(), _ -> new ArrayList<>(1))
                    .add(filed);
        }
    }

    /** The place of the first pattern that takes all that the query stands for, or {@link #NONE}. */
    int first(RouteQuery query) {
        int best = search(anyHost, 0, query, NONE);
        String host = query.host();
        if (host != null) {
            best = search(byHost.get(host), 0, query, best);
            int from = Math.max(1, host.length() - longestWildcard);
            for (int dot = host.indexOf('.', from); dot >= 0; dot = host.indexOf('.', dot + 1)) {
                best = search(byWildcard.get(host.substring(dot)), 0, query, best);
            }
        }
        return best;
    }

    private static int search(@Nullable Node node, int depth, RouteQuery query, int bestSoFar) {
        if (node == null) {
            return bestSoFar;
        }
        int best = firstOf(node.withoutHeaders, query, bestSoFar);
        if (!node.byHeader.isEmpty()) {
            best = searchHeaders(node, query, best);
        }
        if (depth < query.path().size()) {
            String name = query.path().get(depth);
            best = search(node.children.get(name), depth + 1, query, best);
            if (!name.equals(RoutePattern.ANY)) {
                best = search(node.children.get(RoutePattern.ANY), depth + 1, query, best);
            }
        }
        return best;
    }

    private static int searchHeaders(Node node, RouteQuery query, int bestSoFar) {
        int best = bestSoFar;
        for (Map.Entry<String, Set<String>> header : query.headers().entrySet()) {
            Map<String, List<Filed>> byValue = node.byHeader.getOrDefault(header.getKey(), Map.of());
            best = firstOf(byValue.getOrDefault(RoutePattern.ANY, List.of()), query, best);
            for (String value : header.getValue()) {
                best = firstOf(byValue.getOrDefault(value, List.of()), query, best);
            }
        }
        return best;
    }

    private static int firstOf(List<Filed> candidates, RouteQuery query, int best) {
        for (int i = 0; i < candidates.size() && candidates.get(i).place < best; i++) {
            RoutePattern pattern = candidates.get(i).pattern;
            if (pattern.takesMethods(query.methods()) && pattern.takesHeaders(query.headers())) {
                return candidates.get(i).place;
            }
        }
        return best;
    }
}
