package headgate.loom;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.gateway.Engine;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import headgate.loom.undertow.HandlerFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The engine on Undertow, with a virtual thread per request. */
public final class LoomEngine implements Engine {
    static {
        setDefault("org.jboss.logging.provider", "jdk");
        // Otherwise XNIO stops an I/O thread for each accepted socket, as JDKs before 11 required.
        setDefault("xnio.nio.thread-safe-selection-keys", "true");
        // This would cap clients.max-head at 20,000 bytes for HTTP/2.
        setDefault("io.undertow.http2-max-header-size", "-1");
    }

    /** Undertow logs what clients do wrong, once a request. java.util.logging forgets a logger that is not held. */
    private static final Logger UNDERTOW_LOG = Logger.getLogger("io.undertow");

    /** Where the {@code access-log} and {@code dump-request} handlers write. */
    private static final List<Logger> HANDLERS_LOGS =
            List.of(Logger.getLogger("io.undertow.accesslog"), Logger.getLogger("io.undertow.request.dump"));

    /** Makes an engine that has not started. */
    public LoomEngine() {}

    @Override
    public ProxyPort start(Gateway gateway) throws IOException, ConfigException {
        if (UNDERTOW_LOG.getLevel() == null) {
            UNDERTOW_LOG.setLevel(Level.OFF);
            HANDLERS_LOGS.forEach(log -> log.setLevel(Level.INFO));
        }
        return new LoomPort(gateway);
    }

    @Override
    public void check(Config config) throws ConfigException {
        Path file = config.frameworkFile();
        if (file != null) {
            HandlerFile.read(file, _ -> {});
        }
    }

    private static void setDefault(String property, String value) {
        System.getProperties().putIfAbsent(property, value);
    }
}
