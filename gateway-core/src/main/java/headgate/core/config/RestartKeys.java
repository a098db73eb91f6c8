package headgate.core.config;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys that are built into a running process: its ports, its threads, its parser and its store. */
public final class RestartKeys {
    private record Key(String name, Function<Config, @Nullable Object> value) {}

    private static final List<Key> KEYS = List.of(
            new Key("engine", Config::engine),
            new Key("spring-config or undertow-handlers", Config::frameworkFile),
            new Key("listen", config -> ofListeners(config, ListenerConfig::address)),
            new Key("admin", Config::admin),
            new Key("tls (on or off)", config -> ofListeners(config, ListenerConfig::isSecure)),
            new Key("store", Config::store),
            new Key("threads", Config::threads),
            new Key("clients.max-head", config -> config.clients().maxHead()),
            new Key("clients.head-timeout", config -> config.clients().headTimeout()),
            new Key("clients.idle-timeout", config -> config.clients().idleTimeout()));

    private RestartKeys() {}

    private static List<?> ofListeners(Config config, Function<ListenerConfig, ?> part) {
        return config.listeners().stream().map(part).toList();
    }

    /** One error for each such key that differs. */
    public static List<String> errors(Config running, Config next) {
        return KEYS.stream()
                .filter(key -> !Objects.equals(key.value.apply(running), key.value.apply(next)))
                .map(key -> "changing " + key.name + " needs a restart; undo that change to reload the rest")
                .toList();
    }
}
