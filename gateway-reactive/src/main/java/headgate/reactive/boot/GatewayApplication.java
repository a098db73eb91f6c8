package headgate.reactive.boot;

import headgate.reactive.spring.Pools;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.impl.NoOpLog;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.reactive.ReactiveWebServerFactory;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * The Spring Boot application. It is auto-configured as soon as the user brings a file or classes. With neither, there
 * is nothing to configure, and its two beans are registered by hand, which saves seconds.
 */
public final class GatewayApplication extends SpringApplication {
    /**
     * Names configuration classes or packages with the user's beans, separated by commas. It is Boot's own property.
     */
    public static final String SOURCES = "spring.main.sources";

    /** JARs or folders to find them in, written like a class path. */
    public static final String FILTER_PATH = "headgate.filter-path";

    /** Makes the application's server around Spring's handler. */
    public interface Servers {
        WebServer around(HttpHandler handler, boolean filtered);
    }

    private final @Nullable Path file;
    private final boolean autoConfigured;

    private GatewayApplication(@Nullable Path file, boolean autoConfigured, ClassLoader loader, Servers servers) {
        super(new DefaultResourceLoader(loader), GatewayConfiguration.class);
        this.file = file;
        this.autoConfigured = autoConfigured;
        setWebApplicationType(WebApplicationType.REACTIVE);
        setBannerMode(Banner.Mode.OFF);
        setLogStartupInfo(false);
        setRegisterShutdownHook(false);
        if (autoConfigured) {
            // The process has set up its own log.
            setListeners(getListeners().stream()
                    .filter(listener -> !(listener instanceof LoggingApplicationListener))
                    .toList());
            addInitializers(context -> Settings.apply(context.getEnvironment()));
        } else {
            setListeners(List.of());
            setInitializers(List.of());
        }
        addInitializers((ApplicationContextInitializer<ReactiveWebServerApplicationContext>) context -> {
            ReactiveWebServerFactory factory = handler -> servers.around(handler, autoConfigured);
            context.registerBean("headgateWebServerFactory", ReactiveWebServerFactory.class, () -> factory);
            if (!autoConfigured) {
                context.registerBean("httpHandler", HttpHandler.class, Pools::onlyRoute);
            }
        });
    }

    /** Throws whatever Spring does, for {@link StartFailure} to explain. */
    public static ReactiveWebServerApplicationContext start(@Nullable Path file, Servers servers) throws IOException {
        ClassLoader loader = filterLoader();
        boolean autoConfigured = file != null
                || StringUtils.hasText(System.getProperty(SOURCES))
                || StringUtils.hasText(System.getProperty(FILTER_PATH));
        // Libraries look for their classes through the thread, and the event loops inherit its loader.
        ClassLoader before = ClassUtils.overrideThreadContextClassLoader(loader);
        try {
            return (ReactiveWebServerApplicationContext)
                    new GatewayApplication(file, autoConfigured, loader, servers).run();
        } finally {
            ClassUtils.overrideThreadContextClassLoader(before);
        }
    }

    private static ClassLoader filterLoader() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : StringUtils.tokenizeToStringArray(System.getProperty(FILTER_PATH), File.pathSeparator)) {
            Path path = Path.of(entry);
            if (!Files.exists(path)) {
                throw new IOException(FILTER_PATH + " names " + entry + ", which does not exist");
            }
            urls.add(path.toUri().toURL());
        }
        ClassLoader own = GatewayApplication.class.getClassLoader();
        return urls.isEmpty() ? own : new URLClassLoader(urls.toArray(URL[]::new), own);
    }

    /** These outrank the user's settings. No file is read but the one that {@code spring-config} names. */
    @Override
    protected void configurePropertySources(ConfigurableEnvironment environment, String[] args) {
        Map<String, Object> fixed = Map.of(
                "spring.config.location", file == null ? "" : "file:" + file,
                "spring.main.web-application-type", "reactive",
                "spring.main.banner-mode", "off",
                "spring.main.register-shutdown-hook", "false");
        environment.getPropertySources().addFirst(new MapPropertySource("headgate", fixed));
    }

    @Override
    protected ConfigurableApplicationContext createApplicationContext() {
        return autoConfigured ? super.createApplicationContext() : new ReactiveWebServerApplicationContext();
    }

    @Override
    protected void bindToSpringApplication(ConfigurableEnvironment environment) {
        if (autoConfigured) {
            super.bindToSpringApplication(environment);
        }
    }

    @Override
    protected void load(ApplicationContext context, Object[] sources) {
        if (autoConfigured) {
            super.load(context, sources);
        }
    }

    /** The caller reports a failed start, in one line. */
    @Override
    protected Log getApplicationLog() {
        return new NoOpLog();
    }
}
