package headgate.reactive.spring;

import headgate.core.gateway.Gateway;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.impl.NoOpLog;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.web.server.reactive.ReactiveWebServerFactory;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.handler.FilteringWebHandler;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.util.StringUtils;

/**
 * The Spring Boot application. Its few beans are registered by hand, and Boot's listeners are left out: they would set
 * up logging and read {@code application.yaml}, while Headgate has its own of both.
 */
public final class GatewayApplication extends SpringApplication {
    /** Names configuration classes or packages with the user's beans, separated by commas. It is Boot's own property. */
    public static final String SOURCES = "spring.main.sources";

    /** JARs or folders to find them in, written like a class path. */
    static final String FILTER_PATH = "headgate.filter-path";

    public GatewayApplication(Gateway gateway) throws IOException {
        super(new DefaultResourceLoader(filterLoader()), GatewayApplication.class);
        setSources(new LinkedHashSet<>(List.of(StringUtils.tokenizeToStringArray(System.getProperty(SOURCES), ","))));
        setWebApplicationType(WebApplicationType.REACTIVE);
        setBannerMode(Banner.Mode.OFF);
        setLogStartupInfo(false);
        setRegisterShutdownHook(false);
        setListeners(List.of());
        setInitializers(List.<ApplicationContextInitializer<ReactiveWebServerApplicationContext>>of(
                context -> registerBeans(context, gateway)));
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

    private static void registerBeans(ReactiveWebServerApplicationContext context, Gateway gateway) {
        context.registerBean(
                "webServerFactory",
                ReactiveWebServerFactory.class,
                () -> handler -> new NettyWebServer(gateway, handler));
        context.registerBean("filteringWebHandler", FilteringWebHandler.class, () -> {
            List<GlobalFilter> filters = new ArrayList<>(
                    context.getBeanProvider(GlobalFilter.class).orderedStream().toList());
            // Added last, so that a filter with no order of its own still comes before the one that proxies.
            filters.add(new ResponseFilter());
            filters.add(new ProxyFilter());
            return new FilteringWebHandler(filters, true);
        });
        context.registerBean(
                "httpHandler",
                HttpHandler.class,
                () -> new GatewayHandler(
                        context,
                        context.getBean(FilteringWebHandler.class),
                        context.getBeanNamesForType(GlobalFilter.class).length > 0));
    }

    @Override
    protected ConfigurableApplicationContext createApplicationContext() {
        return new ReactiveWebServerApplicationContext();
    }

    /** No stray {@code SPRING_MAIN_*} variable gets to change the settings above. */
    @Override
    protected void bindToSpringApplication(ConfigurableEnvironment environment) {}

    /** Annotation processing is slow to start, so it is set up only for a user's classes. */
    @Override
    protected void load(ApplicationContext context, Object[] sources) {
        if (!getSources().isEmpty()) {
            super.load(context, getSources().toArray());
        }
    }

    /** The caller reports a failed start, in one line. */
    @Override
    protected Log getApplicationLog() {
        return new NoOpLog();
    }
}
