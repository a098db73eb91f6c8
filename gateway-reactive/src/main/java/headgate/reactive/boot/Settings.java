package headgate.reactive.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.logging.java.JavaLoggingSystem;
import org.springframework.cloud.gateway.config.GatewayProperties;
import org.springframework.cloud.gateway.route.RouteDefinition;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/** Applies the settings that Boot would leave to its own log, and refuses those that would have no effect. */
final class Settings {
    private static final String ROUTES = GatewayProperties.PREFIX + ".routes";

    /** The first prefix that a key has decides. Empty text means that the key works. */
    private static final List<Map.Entry<String, String>> REFUSALS = List.of(
            Map.entry("server.error", ""),
            Map.entry("server.reactive.session", ""),
            Map.entry("server", "the server is Headgate's; its file has `listen`, `tls`, `clients` and `drain`"),
            Map.entry("logging.level", ""),
            Map.entry("logging", "the log is Headgate's, and only logging.level applies to it"),
            Map.entry(GatewayProperties.PREFIX + ".httpserver", "the server is Headgate's, not Reactor Netty's"),
            Map.entry(GatewayProperties.PREFIX, ""),
            Map.entry("spring.cloud.gateway", "this version reads its keys under " + GatewayProperties.PREFIX));

    /** Held for the loggers that it has set, which forget their level once they are collected. */
    private static final LoggingSystem LOGGING = new JavaLoggingSystem(Settings.class.getClassLoader());

    private Settings() {}

    static void apply(ConfigurableEnvironment environment) {
        List<String> errors = new ArrayList<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            // Only files: a variable such as SERVER_PORT may be meant for another program.
            if (source instanceof OriginTrackedMapPropertySource file) {
                for (String key : file.getPropertyNames()) {
                    String refusal = refusalOf(ConfigurationPropertyName.adapt(key, '.'));
                    if (!refusal.isEmpty()) {
                        errors.add(StartFailure.line(file.getOrigin(key)) + key + ": " + refusal);
                    }
                }
            }
        }
        Binder binder = Binder.get(environment);
        try {
            // Spring passes over a misspelt `filters`, and the route would run without them.
            binder.bind(
                    ROUTES,
                    Bindable.listOf(RouteDefinition.class),
                    new NoUnboundElementsBindHandler(BindHandler.DEFAULT));
        } catch (org.springframework.boot.context.properties.bind.BindException e) {
            if (!(e.getCause() instanceof UnboundConfigurationPropertiesException unknown)) {
                throw e;
            }
            unknown.getUnboundProperties()
                    .forEach(key -> errors.add(
                            StartFailure.line(key.getOrigin()) + key.getName() + ": a route has no such key"));
        }
        if (!errors.isEmpty()) {
            throw new StartFailure(errors);
        }
        binder.bind("logging.level", Bindable.mapOf(String.class, LogLevel.class))
                .ifBound(levels -> levels.forEach(
                        (name, level) -> LOGGING.setLogLevel(name.equalsIgnoreCase("root") ? null : name, level)));
    }

    private static String refusalOf(ConfigurationPropertyName key) {
        return REFUSALS.stream()
                .filter(rule -> ConfigurationPropertyName.of(rule.getKey()).isAncestorOf(key))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }
}
