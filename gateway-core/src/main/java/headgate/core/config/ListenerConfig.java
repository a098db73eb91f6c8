package headgate.core.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One address where clients connect.
 *
 * @param tls empty for plain HTTP
 * @param httpsPort where {@code redirectToHttps} leads; null for the port of the first listener with TLS
 */
public record ListenerConfig(
        InetSocketAddress address,
        List<Certificate> tls,
        boolean redirectToHttps,
        @Nullable Integer httpsPort,
        boolean proxyProtocol) {

    public ListenerConfig {
        tls = List.copyOf(tls);
    }

    /** The PEM files of a chain and its key. */
    public record Certificate(Path cert, Path key) {
        @Override
        public String toString() {
            return cert + " with " + key;
        }
    }

    public boolean isSecure() {
        return !tls.isEmpty();
    }

    /** As the file spells it. */
    public String authority() {
        return new ServerUrl(false, false, address.getHostString(), address.getPort()).authority();
    }
}
