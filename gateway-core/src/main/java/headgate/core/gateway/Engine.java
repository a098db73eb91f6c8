package headgate.core.gateway;

import java.io.IOException;

/** Moves bytes between clients and servers as a {@link Gateway} directs. */
public interface Engine {
    /**
     * Returns once the configured {@code listen} address accepts connections.
     *
     * @throws java.net.BindException if the address cannot be bound; nothing is left running
     */
    ProxyPort start(Gateway gateway) throws IOException;
}
