package headgate.spring;

import headgate.limits.Mode;
import headgate.limits.Policy;
import headgate.limits.Priority;
import headgate.limits.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code headgate}. An unknown key stops the start, since a misspelt limit protects nothing.
 *
 * @param enabled whether any request is limited
 * @param filterOrder where the filter stands among the application's own
 * @param limits the limits, by name
 */
@ConfigurationProperties(prefix = "headgate", ignoreUnknownFields = false)
public record HeadgateProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("-1000") int filterOrder,
        @DefaultValue Map<String, Limit> limits) {

    /**
     * One limit. All of its paths and routes share it.
     *
     * @param paths the requests that it limits, as Spring's path patterns
     * @param priorities path patterns whose requests wait at another priority than normal
     * @param policy how the limit is chosen; gradient by default
     * @param bulkhead the name of the application's own resilience4j bulkhead, in place of a policy
     * @param maxConcurrent the limit of a bulkhead or semaphore, and the ceiling of a gradient
     * @param minConcurrent the floor of a gradient
     * @param initialConcurrent where a gradient starts
     * @param queue how many requests may wait, and how long
     * @param mode whether the limit acts or only watches
     * @param scope whose requests count; fleet needs a LeaseStore bean
     * @param fallbackConcurrent this instance's limit while a fleet's store is away
     * @param fairBy who gets equal shares of a full limit: none, client-ip, or a header
     * @param holdStreams when an open request counts; auto for a gradient, and otherwise false
     */
    public record Limit(
            @DefaultValue List<String> paths,
            @DefaultValue Map<Priority, List<String>> priorities,
            @Nullable Policy policy,
            @Nullable String bulkhead,
            @Nullable Integer maxConcurrent,
            @Nullable Integer minConcurrent,
            @Nullable Integer initialConcurrent,
            @DefaultValue Queue queue,
            @DefaultValue("enforce") Mode mode,
            @DefaultValue("instance") Scope scope,
            @Nullable Integer fallbackConcurrent,
            @DefaultValue("none") FairBy fairBy,
            @Nullable HoldStreams holdStreams) {}

    /** When an open request counts against its limit. */
    public enum HoldStreams {
        /** While it loads the application: a flowing stream does, and an idle long poll does not. */
        AUTO,
        /** Until it ends. */
        TRUE,
        /** An event stream or a WebSocket only until its response head; any other request until it ends. */
        FALSE
    }

    /**
     * Where requests wait for a permit.
     *
     * @param size how many may wait
     * @param timeout how long each may wait
     */
    public record Queue(@Nullable Integer size, @Nullable Duration timeout) {}

    /**
     * What tells clients apart.
     *
     * @param header the request header whose value does
     * @param clientIp whether the client's address does
     */
    public record FairBy(@Nullable String header, boolean clientIp) {
        /** Reads the short forms, {@code none} and {@code client-ip}. */
        public static FairBy valueOf(String word) {
            return switch (word.strip().toLowerCase(Locale.ROOT).replace('_', '-')) {
                case "none" -> new FairBy(null, false);
                case "client-ip" -> new FairBy(null, true);
                default -> throw new IllegalArgumentException("expected none, client-ip or {header: NAME}");
            };
        }
    }
}
