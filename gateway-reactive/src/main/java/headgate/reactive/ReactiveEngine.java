package headgate.reactive;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.gateway.Engine;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import headgate.reactive.boot.GatewayApplication;
import headgate.reactive.boot.StartFailure;
import headgate.reactive.spring.NettyWebServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.reactive.context.AnnotationConfigReactiveWebServerApplicationContext;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/**
 * The engine on Spring Cloud Gateway and Netty.
 *
 * <p>Spring's routes come from {@code spring-config}. Name the configuration classes with your own beans in the
 * property {@code spring.main.sources}, and their JARs in the system property {@code headgate.filter-path}.
 */
public final class ReactiveEngine implements Engine {
    /** Held here, because a logger that is collected forgets its level. */
    private static final List<Logger> START_LOGS = Stream.of(
                    // Warnings at every start, about annotations in Spring Cloud Gateway's own classes.
                    "org.hibernate.validator.internal.metadata.aggregated.CascadingMetaDataBuilder",
                    "org.springframework.core.annotation.MergedAnnotation",
                    // A failed start, which the caller reports once, and in the user's terms.
                    "org.springframework.boot.SpringApplication",
                    "org.springframework.boot.diagnostics.LoggingFailureAnalysisReporter",
                    ReactiveWebServerApplicationContext.class.getName(),
                    AnnotationConfigReactiveWebServerApplicationContext.class.getName())
            .map(Logger::getLogger)
            .toList();

    static {
        START_LOGS.forEach(log -> log.setLevel(Level.OFF));

        // Netty's sampling costs 2% of a request. The tests track every buffer instead.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
    }

    public ReactiveEngine() {}

    @Override
    public ProxyPort start(Gateway gateway) throws IOException, ConfigException {
        ReactiveWebServerApplicationContext context = run(
                gateway.config().frameworkFile(),
                (handler, filtered) -> new NettyWebServer(gateway, handler, filtered));
        NettyWebServer server = (NettyWebServer) Objects.requireNonNull(context.getWebServer());
        return new Port(context, server, server.address());
    }

    @Override
    public void check(Config config) throws ConfigException {
        try {
            run(config.frameworkFile(), (_, _) -> new NoServer()).close();
        } catch (IOException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }

    private static ReactiveWebServerApplicationContext run(@Nullable Path file, GatewayApplication.Servers servers)
            throws IOException, ConfigException {
        try {
            return GatewayApplication.start(file, servers);
        } catch (RuntimeException | LinkageError e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof BindException unbound) {
                throw unbound;
            }
            List<String> errors = StartFailure.explain(e);
            if (file == null) {
                throw new IOException("The Spring application did not start: " + String.join("; ", errors), e);
            }
            throw new ConfigException(
                    errors.stream().map(error -> file + ": " + error).toList());
        }
    }

    private record Port(ConfigurableApplicationContext context, NettyWebServer server, InetSocketAddress address)
            implements ProxyPort {
        @Override
        public void stopAccepting() {
            server.stopAccepting();
        }

        @Override
        public void runAsRequest(Runnable task) {
            server.runOnLoop(task);
        }

        @Override
        public int openRequests() {
            return server.openRequests();
        }

        @Override
        public void close() {
            context.close();
        }
    }

    /** Lets an application be checked while another has the port. */
    private static final class NoServer implements WebServer {
        @Override
        public void start() {}

        @Override
        public void stop() {}

        @Override
        public int getPort() {
            return -1;
        }
    }
}
