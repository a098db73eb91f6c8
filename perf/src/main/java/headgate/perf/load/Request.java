package headgate.perf.load;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One kind of request in a load. Its text may hold secrets, so no message and no result shows it.
 *
 * @param target the path and query, as they are sent
 * @param body its bytes, one to a character
 * @param weight how often it is sent, against the other kinds
 */
public record Request(String method, String target, List<Header> headers, String body, double weight) {
    /** Throws {@link IllegalArgumentException}, with words for the user, for what cannot be sent. */
    public Request {
        if (!isToken(method) || method.equals("CONNECT")) {
            throw new IllegalArgumentException("the method must be one word such as GET or POST, and not CONNECT");
        }
        if (!target.matches("/[!-~]*")) {
            throw new IllegalArgumentException("the path must start with /, and have only ASCII and no spaces");
        }
        if (!(weight > 0 && weight <= 1e9)) {
            throw new IllegalArgumentException("the weight must be a number above 0, and at most 1000000000");
        }
        headers = List.copyOf(headers);
    }

    /** A bare GET of the URL's path and query. */
    public static Request get(URI uri) {
        URI ascii = URI.create(uri.toASCIIString());
        String path = ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath();
        String query = ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery();
        return new Request("GET", path + query, List.of(), "", 1);
    }

    public static String bodyOf(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    public Request below(String prefix) {
        return new Request(method, prefix + target, headers, body, weight);
    }

    /** With those of {@code defaults} whose names it has no header of. */
    public Request orHeaders(List<Header> defaults) {
        Stream<Header> missing = defaults.stream()
                .filter(given -> headers.stream().noneMatch(own -> own.name().equalsIgnoreCase(given.name())));
        return new Request(
                method, target, Stream.concat(missing, headers.stream()).toList(), body, weight);
    }

    @Override
    public String toString() {
        return method;
    }

    /** As HTTP/1.1. */
    byte[] encode() {
        StringBuilder head = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
        headers.forEach(header -> head.append(header.name() + ": " + header.value() + "\r\n"));
        if (!body.isEmpty() || Set.of("POST", "PUT", "PATCH").contains(method)) {
            head.append("Content-Length: " + body.length() + "\r\n");
        }
        return (bodyOf((head + "\r\n").getBytes(StandardCharsets.UTF_8)) + body).getBytes(StandardCharsets.ISO_8859_1);
    }

    private static boolean isToken(String word) {
        return word.matches("[-!#$%&'*+.^_`|~0-9A-Za-z]+");
    }

    /** A header that the user may choose. The generator frames each request and keeps its connection. */
    public record Header(String name, String value) {
        private static final Set<String> FRAMING =
                Set.of("content-length", "transfer-encoding", "connection", "upgrade", "expect");

        public Header {
            if (!isToken(name)) {
                throw new IllegalArgumentException("a header's name must be one word, as in 'Accept: text/html'");
            }
            if (FRAMING.contains(name.toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException(name + " cannot be set, since the generator frames each request");
            }
            if (value.chars().anyMatch(c -> Character.isISOControl(c) && c != '\t')) {
                throw new IllegalArgumentException("the value of " + name + " has a line break or control character");
            }
        }

        /** Reads {@code Name: value}. */
        public static Header parse(String line) {
            int colon = line.indexOf(':');
            if (colon < 0) {
                throw new IllegalArgumentException("a header needs a colon, as in 'Accept: text/html'");
            }
            return new Header(
                    line.substring(0, colon).strip(), line.substring(colon + 1).strip());
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
