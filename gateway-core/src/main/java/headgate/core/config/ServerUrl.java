package headgate.core.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a server is.
 *
 * @param dns whether each address of the host is a server of its own
 * @param host a name or an address, with no brackets
 * @param socket the file of a server on a Unix socket, whose host only names it in {@code Host}
 */
public record ServerUrl(
        boolean dns,
        boolean secure,
        String host,
        int port,
        @Nullable Path socket) {
    public ServerUrl(boolean dns, boolean secure, String host, int port) {
        this(dns, secure, host, port, null);
    }

    public static ServerUrl unix(Path socket) {
        return new ServerUrl(false, false, "localhost", 80, socket);
    }

    /** {@code host:port}, with an IPv6 address in brackets. */
    public String authority() {
        return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
    }

    /** False for a literal address. */
    public static boolean isName(String host) {
        return !host.contains(":") && host.chars().anyMatch(c -> c != '.' && !Character.isDigit(c));
    }

    @Override
    public String toString() {
        if (socket != null) {
            return "unix:" + socket;
        }
        return (dns ? "dns+" : "") + (secure ? "https://" : "http://") + authority();
    }
}
