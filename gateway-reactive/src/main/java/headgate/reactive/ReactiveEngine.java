package headgate.reactive;

import headgate.core.gateway.Engine;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import headgate.reactive.spring.GatewayApplication;
import headgate.reactive.spring.NettyWebServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/**
 * The engine on Spring Cloud Gateway and Netty.
 *
 * <p>Every {@code GlobalFilter} bean of the application runs for every request. Name the configuration classes that
 * declare them in the system property {@code spring.main.sources}, and their JARs in {@code headgate.filter-path}.
 */
public final class ReactiveEngine implements Engine {
    /** Held here, because a logger that is collected forgets its filter. */
    private static final Logger SPRING_START = Logger.getLogger("org.springframework.boot.SpringApplication");

    private static final Logger SPRING_CONTEXT = Logger.getLogger(
            "org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext");

    static {
        // Spring logs a port in use before it throws. The caller says that once, and in the user's terms.
        SPRING_START.setFilter(event -> Stream.iterate(event.getThrown(), Objects::nonNull, Throwable::getCause)
                .noneMatch(BindException.class::isInstance));
        SPRING_CONTEXT.setFilter(event -> !String.valueOf(event.getMessage()).contains("cancelling refresh"));

        // Netty's sampling costs 2% of a request. The tests track every buffer instead.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
    }

    public ReactiveEngine() {}

    @Override
    public ProxyPort start(Gateway gateway) throws IOException {
        ReactiveWebServerApplicationContext context;
        try {
            context = (ReactiveWebServerApplicationContext) new GatewayApplication(gateway).run();
        } catch (RuntimeException e) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            throw cause instanceof BindException unbound
                    ? unbound
                    : new IOException("The Spring application did not start: " + cause.getMessage(), e);
        }
        NettyWebServer server = (NettyWebServer) Objects.requireNonNull(context.getWebServer());
        return new Port(context, server, server.address());
    }

    private record Port(ConfigurableApplicationContext context, NettyWebServer server, InetSocketAddress address)
            implements ProxyPort {
        @Override
        public void stopAccepting() {
            server.stopAccepting();
        }

        @Override
        public void close() {
            context.close();
        }
    }
}
