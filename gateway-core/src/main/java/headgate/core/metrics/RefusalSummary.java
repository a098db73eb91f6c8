package headgate.core.metrics;

import static java.util.stream.Collectors.joining;

import headgate.core.http.Reason;
import headgate.core.observe.GatewayStatus;
import headgate.limits.LimiterStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums refusals up for the log: at once when they begin, then every ten seconds while they last. */
final class RefusalSummary {
    private static final double EVERY_SECONDS = 10;
    private static final int MAX_LINES = 10;

    /** By pool; the empty name stands for calls that matched no route. */
    private final Map<String, Counts> unreported = new LinkedHashMap<>();

    private double quietSeconds = EVERY_SECONDS;
    private double coveredSeconds;

    /** Takes in the last {@code seconds}, and returns the lines that are due. */
    List<String> add(double seconds, GatewayStatus status, Map<String, Activity> activity) {
        activity.forEach((pool, recent) -> unreported.merge(pool, recent.counts(), Counts::plus));
        quietSeconds += seconds;
        coveredSeconds += seconds;
        if (Math.round(quietSeconds) < EVERY_SECONDS) {
            return List.of();
        }
        List<String> lines = lines(status);
        unreported.clear();
        coveredSeconds = 0;
        if (!lines.isEmpty()) {
            quietSeconds = 0;
        }
        return lines;
    }

    private List<String> lines(GatewayStatus status) {
        List<Map.Entry<String, Counts>> refusing = unreported.entrySet().stream()
                .filter(entry -> entry.getValue().refused() > 0)
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().refused()))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Counts> entry : refusing.subList(0, Math.min(MAX_LINES, refusing.size()))) {
            lines.add(line(entry.getKey(), entry.getValue(), status));
        }
        if (refusing.size() > MAX_LINES) {
            lines.add((refusing.size() - MAX_LINES) + " more pools refused requests; see /status");
        }
        return lines;
    }

    private String line(String pool, Counts counts, GatewayStatus status) {
        long all = counts.served() + counts.serverErrors() + counts.abandoned() + counts.refused();
        String reasons = counts.refusals().entrySet().stream()
                .sorted(Map.Entry.<Reason, Long>comparingByValue().reversed())
                .map(entry -> entry.getKey().word() + " " + entry.getValue())
                .collect(joining(", "));
        StringBuilder line = new StringBuilder(pool.isEmpty() ? "before routing" : "pool " + pool);
        line.append(": refused " + counts.refused() + " of " + all + " requests in "
                + Math.max(1, Math.round(coveredSeconds)) + " s (" + reasons + ")");
        long byRoutes = counts.routeRefusals().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        if (byRoutes > 0) {
            line.append("; " + byRoutes + " of them at a route's own limit");
        }
        for (GatewayStatus.Pool candidate : status.pools()) {
            if (candidate.name().equals(pool)) {
                line.append(ceiling("its", candidate.limit()));
            }
        }
        for (GatewayStatus.Route route : status.routes()) {
            if (route.pool().equals(pool)) {
                line.append(ceiling("route " + route.name() + "'s", route.limit()));
            }
        }
        return line.toString();
    }

    private static String ceiling(String whose, @Nullable LimiterStatus limit) {
        return limit != null && limit.atCeiling()
                ? "; " + whose + " gradient sits at max-concurrent (" + limit.limit()
                        + "), so raise that if the service can take more"
                : "";
    }
}
