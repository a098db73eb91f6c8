package headgate.core.config;

import headgate.limits.LimitSpec;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says how two configurations differ, in the file's own keys. It walks the records, so that no key is forgotten. */
public final class ConfigChanges {
    private final List<String> changes = new ArrayList<>();

    private ConfigChanges() {}

    /** Lines such as {@code pools.app.limit.policy: bulkhead -> gradient}. Secrets are named, not shown. */
    public static List<String> between(Config before, Config after) {
        ConfigChanges found = new ConfigChanges();
        found.compare("", before, after);
        if (!sharedRoutes(before, after).equals(sharedRoutes(after, before))) {
            found.changes.add("routes: new order");
        }
        return List.copyOf(found.changes);
    }

    private void compare(String key, @Nullable Object before, @Nullable Object after) {
        if (Objects.equals(before, after)) {
            return;
        }
        if (before == null || after == null) {
            changes.add(key + (before == null ? ": added" : ": removed"));
            return;
        }
        Map<String, @Nullable Object> old = entries(before);
        Map<String, @Nullable Object> next = entries(after);
        if (old.isEmpty() || next.isEmpty()) {
            changes.add(key + ": " + (after instanceof Secret ? "changed" : show(before) + " -> " + show(after)));
            return;
        }
        Set<String> names = new LinkedHashSet<>(old.keySet());
        names.addAll(next.keySet());
        names.forEach(name -> compare(key.isEmpty() ? name : key + "." + name, old.get(name), next.get(name)));
    }

    /** A section's keys and values. Empty for a single value. */
    private static Map<String, @Nullable Object> entries(Object value) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        switch (value) {
            case Map<?, ?> map -> map.forEach((name, each) -> entries.put(String.valueOf(name), each));
            case List<?> list -> {
                for (Object each : list) {
                    if (each instanceof RouteConfig route) {
                        entries.put(route.name(), route);
                    } else if (each instanceof ListenerConfig listener) {
                        entries.put(listener.authority(), listener);
                    }
                }
            }
            case LimitConfig limit -> addLimit(limit, entries);
            case LimitConfig.FairBy _, Config.AccessLog _, Secret _, PoolWeights _, Rate _ -> {}
            case Record section -> {
                for (RecordComponent component : section.getClass().getRecordComponents()) {
                    entries.put(keyOf(component), read(component, section));
                }
            }
            default -> {}
        }
        return entries;
    }

    private static void addLimit(LimitConfig limit, Map<String, @Nullable Object> entries) {
        LimitSpec spec = limit.spec();
        entries.put("policy", spec.policy());
        entries.put("max-concurrent", spec.maxConcurrent() == Integer.MAX_VALUE ? "unset" : spec.maxConcurrent());
        entries.put("per-server", limit.perServer());
        entries.put("min-concurrent", spec.minConcurrent());
        entries.put("initial-concurrent", spec.initialConcurrent());
        entries.put("queue.size", spec.queueSize());
        entries.put("queue.timeout", spec.queueTimeout());
        entries.put("mode", spec.mode());
        entries.put("scope", spec.scope());
        entries.put("fallback-concurrent", spec.fallbackConcurrent());
        entries.put("fair-by", limit.fairBy());
        entries.put("hold-streams", limit.holdStreams().name().toLowerCase(Locale.ROOT));
    }

    private static String keyOf(RecordComponent component) {
        if (component.getName().equals("listeners")) {
            return "listen";
        }
        // Java reserves the word.
        boolean isFor =
                component.getDeclaringRecord() == PoolConfig.Eject.class && component.getType() == Duration.class;
        return isFor ? "for" : component.getName().replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }

    private static @Nullable Object read(RecordComponent component, Record section) {
        try {
            return component.getAccessor().invoke(section);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(component + " is not public", e);
        }
    }

    private static String show(Object value) {
        return switch (value) {
            case Duration time -> time.toNanosPart() == 0 ? time.toSeconds() + "s" : time.toMillis() + "ms";
            case Enum<?> word -> word.name().toLowerCase(Locale.ROOT).replace('_', '-');
            case OptionalInt number -> number.isPresent() ? Integer.toString(number.getAsInt()) : "unset";
            case List<?> list -> list.stream().map(String::valueOf).collect(Collectors.joining(", ", "[", "]"));
            case LimitConfig.FairBy.Header header -> "header " + header.name() + (header.show() ? ", shown" : "");
            case LimitConfig.FairBy.ClientIp _ -> "client-ip";
            case LimitConfig.FairBy.None _, Config.AccessLog.None _ -> "none";
            case Config.AccessLog.Stdout _ -> "stdout";
            case Config.AccessLog.File file -> file.path().toString();
            default -> value.toString();
        };
    }

    /** The names that both have, in the first one's order. */
    private static List<String> sharedRoutes(Config ordered, Config other) {
        Set<String> names = other.routes().stream().map(RouteConfig::name).collect(Collectors.toSet());
        return ordered.routes().stream()
                .map(RouteConfig::name)
                .filter(names::contains)
                .toList();
    }
}
