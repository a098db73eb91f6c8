package headgate.core.gateway;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import java.io.IOException;

/** Moves bytes between clients and servers as a {@link Gateway} directs. */
public interface Engine {
    /**
     * Binds the gateway's {@link Listener}s in their order, and returns once all accept connections.
     *
     * @throws java.net.BindException if an address cannot be bound; nothing is left running
     * @throws ConfigException if the framework's own file has a mistake, or asks for what cannot work
     */
    ProxyPort start(Gateway gateway) throws IOException, ConfigException;

    /** Finds the mistakes in {@link Config#frameworkFile} that {@link #start} would, and opens no port. */
    default void check(Config config) throws ConfigException {}
}
