package headgate.core.config.yaml;

import headgate.core.config.Cidr;
import headgate.core.config.ServerUrl;
import headgate.limits.internal.yaml.Form;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How addresses are written. Each reader throws as a {@link Form}'s does. */
public final class Addresses {
    static final Form<InetSocketAddress> LISTEN = new Form<>(Addresses::socket, Addresses::print, false);
    static final Form<Cidr> RANGE = Form.of(Addresses::range);
    static final Form<String> ROUTE_HOST = Form.of(Addresses::routeHost);

    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern AUTHORITY = Pattern.compile("(\\[[^\\]]*+]|[^:\\[\\]]*+)(?::([^:]*+))?");
    private static final Pattern DIGITS = Pattern.compile("\\d++");
    private static final Pattern NUMERIC = Pattern.compile("[\\d.]++");
    // The JDK also takes "10.1" and "010.0.0.1", which other programs read as other addresses.
    private static final Pattern IPV4 = Pattern.compile("(?:0|[1-9]\\d{0,2})(?:\\.(?:0|[1-9]\\d{0,2})){3}");
    // With underscores, which Compose allows in the names of services.
    private static final Pattern NAME = Pattern.compile("(?:[a-z0-9_][a-z0-9_-]{0,62}+(?:\\.|$)){1,127}+");

    private record Authority(String host, @Nullable Integer port) {}

    private Addresses() {}

    /** {@code host:port}, or a port alone for 127.0.0.1. */
    public static InetSocketAddress socket(String text) {
        Authority authority = authority(text.replaceFirst("(?i)^http://(.*?)/?$", "$1"), 0);
        Integer port = authority.port();
        if (port == null) {
            throw new IllegalArgumentException("has no port; write host:port, such as 127.0.0.1:8080");
        }
        if (authority.host().isEmpty()) {
            throw new IllegalArgumentException(
                    "has no host; write %d for this machine alone, or 0.0.0.0:%d for all".formatted(port, port));
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(authority.host()), port);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("names a host that cannot be found", e);
        }
    }

    /** As {@link #socket} reads it. */
    public static String print(InetSocketAddress address) {
        return new ServerUrl(false, false, address.getHostString(), address.getPort()).authority();
    }

    static ServerUrl server(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        boolean dns = lower.startsWith("dns+");
        String url = dns ? lower.substring("dns+".length()) : lower;
        boolean secure = url.startsWith("https://");
        String rest = url.replaceFirst("^https?://", "").replaceFirst("/$", "");
        if (rest.contains("://")) {
            throw new IllegalArgumentException("must start with http://, https://, dns+http://, dns+https:// or unix:");
        }
        if (rest.contains("@")) {
            throw new IllegalArgumentException("holds a user name; a server is only a scheme, a host and a port");
        }
        if (rest.contains("/") || rest.contains("?") || rest.contains("#")) {
            throw new IllegalArgumentException("has a path; a server is only a scheme, a host and a port");
        }
        Authority authority = authority(rest, 1);
        Integer port = authority.port();
        if (authority.host().isEmpty() && port == null) {
            throw new IllegalArgumentException("has no host");
        }
        String host = authority.host().isEmpty() ? LOOPBACK : authority.host();
        int usualPort = secure ? 443 : 80;
        return new ServerUrl(dns, secure, host, port == null ? usualPort : port);
    }

    static Cidr range(String text) {
        int slash = text.indexOf('/');
        InetAddress network = literal(slash < 0 ? text : text.substring(0, slash));
        int all = network == null ? 0 : network.getAddress().length * Byte.SIZE;
        String bits = slash < 0 ? String.valueOf(all) : text.substring(slash + 1);
        if (network == null || !bits.matches("\\d{1,3}")) {
            throw new IllegalArgumentException("is not an address or a range, such as 10.0.0.0/8");
        }
        if (Integer.parseInt(bits) > all) {
            throw new IllegalArgumentException("has more than " + all + " after the slash");
        }
        return new Cidr(network, Integer.parseInt(bits));
    }

    private static String routeHost(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        String name = lower.startsWith("*.") ? lower.substring(2) : lower;
        if (name.isEmpty() || name.contains("/") || name.contains("*")) {
            throw new IllegalArgumentException("is not a host, such as shop.example.com or \"*.example.com\"");
        }
        if (authority(name, 0).port() != null) {
            throw new IllegalArgumentException("has a port; routes match on the name alone");
        }
        return lower.replaceFirst("\\.$", "");
    }

    /** Whether a connection to the server would arrive at {@code bound}. Names are not looked up. */
    static boolean reaches(ServerUrl server, InetSocketAddress bound) {
        if (server.socket() != null || server.port() != bound.getPort()) {
            return false;
        }
        InetAddress target = literal(server.host().equals("localhost") ? LOOPBACK : server.host());
        if (target == null) {
            return server.host().equals(bound.getHostString());
        }
        if (!bound.getAddress().isAnyLocalAddress()) {
            return target.equals(bound.getAddress())
                    || (target.isAnyLocalAddress() && bound.getAddress().equals(literal(LOOPBACK)));
        }
        try {
            return target.isAnyLocalAddress()
                    || target.isLoopbackAddress()
                    || NetworkInterface.getByInetAddress(target) != null;
        } catch (SocketException _) {
            return false;
        }
    }

    /** Whether the two cannot both be bound. */
    static boolean collide(InetSocketAddress a, InetSocketAddress b) {
        return a.getPort() != 0
                && a.getPort() == b.getPort()
                && (a.equals(b)
                        || a.getAddress().isAnyLocalAddress()
                        || b.getAddress().isAnyLocalAddress());
    }

    private static Authority authority(String text, int leastPort) {
        if (DIGITS.matcher(text).matches()) {
            return new Authority(LOOPBACK, port(text, leastPort));
        }
        Matcher parts = AUTHORITY.matcher(text);
        if (!parts.matches() || text.contains("/")) {
            throw new IllegalArgumentException("is not host:port, such as 127.0.0.1:8080 or \"[::1]:8080\"");
        }
        String port = parts.group(2);
        return new Authority(
                host(parts.group(1).toLowerCase(Locale.ROOT)), port == null ? null : port(port, leastPort));
    }

    private static String host(String text) {
        boolean bracketed = text.startsWith("[");
        String host = bracketed ? text.substring(1, text.length() - 1) : text;
        if (bracketed || NUMERIC.matcher(host).matches()) {
            if (literal(host) == null || bracketed != host.contains(":")) {
                throw new IllegalArgumentException("is not a valid IP address");
            }
        } else if (!host.isEmpty() && !NAME.matcher(host).matches()) {
            throw new IllegalArgumentException("is not a valid host; use an address, or a name in ASCII");
        }
        return host;
    }

    private static int port(String text, int least) {
        int port = text.length() <= 5 && DIGITS.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (port < least || port > 65_535) {
            throw new IllegalArgumentException("needs a port from " + least + " to 65535");
        }
        return port;
    }

    private static @Nullable InetAddress literal(String text) {
        try {
            return text.contains(":") || IPV4.matcher(text).matches() ? InetAddress.ofLiteral(text) : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }
}
