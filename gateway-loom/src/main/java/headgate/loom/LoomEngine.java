package headgate.loom;

import headgate.core.gateway.Engine;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ProxyPort;
import java.io.IOException;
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
        setDefault("io.undertow.server.protocol.http.DisableCookieCrumbsAssembly", "true");
    }

    /** Undertow logs what clients do wrong, once a request. java.util.logging forgets a logger that is not held. */
    private static final Logger UNDERTOW_LOG = Logger.getLogger("io.undertow");

    /** Makes an engine that has not started. */
    public LoomEngine() {}

    @Override
    public ProxyPort start(Gateway gateway) throws IOException {
        if (UNDERTOW_LOG.getLevel() == null) {
            UNDERTOW_LOG.setLevel(Level.OFF);
        }
        return new LoomPort(gateway);
    }

    private static void setDefault(String property, String value) {
        System.getProperties().putIfAbsent(property, value);
    }
}
