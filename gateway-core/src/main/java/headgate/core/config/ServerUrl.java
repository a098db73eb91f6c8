package headgate.core.config;

/**
 * Where a server is.
 *
 * @param dns whether each address of the host is a server of its own
 * @param host a name or an address, with no brackets
 */
public record ServerUrl(boolean dns, boolean secure, String host, int port) {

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
        return (dns ? "dns+" : "") + (secure ? "https://" : "http://") + authority();
    }
}
