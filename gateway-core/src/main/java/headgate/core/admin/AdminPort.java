package headgate.core.admin;

import com.sun.net.httpserver.HttpServer;
import headgate.core.gateway.Gateway;
import headgate.core.metrics.Telemetry;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The admin port. It runs on the JDK's server and on threads of its own, so it answers while the proxy is full. */
public final class AdminPort implements AutoCloseable {
    private static final int BACKLOG = 1024;

    private final HttpServer server;
    private final AdminThreads threads;

    private AdminPort(HttpServer server, AdminThreads threads) {
        this.server = server;
        this.threads = threads;
    }

    /**
     * Returns once the configured {@code admin} address accepts connections.
     *
     * @throws java.net.BindException if the address cannot be bound
     */
    public static AdminPort start(Gateway gateway, Telemetry telemetry) throws IOException {
        InetSocketAddress address = gateway.config().admin();
        HttpServer server = HttpServer.create(address, BACKLOG);
        AdminThreads threads = new AdminThreads();
        server.setExecutor(threads);
        server.createContext("/", new AdminRoutes(gateway, telemetry, new Guard(address), threads));
        server.start();
        return new AdminPort(server, threads);
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.close();
    }
}
