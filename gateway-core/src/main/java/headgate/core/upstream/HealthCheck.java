package headgate.core.upstream;

import headgate.core.tls.ClientTls;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One GET of a server's health path. It uses a socket because the JDK's HTTP clients cannot connect to one address of
 * a name while sending and verifying that name, as a {@code dns+} server needs.
 */
final class HealthCheck {
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");
    private static final int STATUS_END = "HTTP/1.1 200".length();

    /** Reading a short answer to its end spares the server a reset. */
    private static final int MAX_READ = 4096;

    private HealthCheck() {}

    /** Returns what is wrong, or null for a 2xx or 3xx. */
    static @Nullable String fault(Server server, String path, Duration timeout) throws IOException {
        Endpoint endpoint = server.endpoint();
        int millis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
        try (Socket plain = new Socket(Proxy.NO_PROXY)) {
            plain.connect(endpoint.address(), millis);
            plain.setSoTimeout(millis);
            ClientTls tls = endpoint.tls();
            try (Socket socket = tls == null ? plain : tls.wrap(plain, server.source.host())) {
                String request = "GET " + path + " HTTP/1.1\r\nHost: " + server.hostField()
                        + "\r\nUser-Agent: headgate-health\r\nConnection: close\r\n\r\n";
                socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
                byte[] start = socket.getInputStream().readNBytes(STATUS_END);
                skipRest(socket);
                return judge(new String(start, StandardCharsets.ISO_8859_1));
            }
        }
    }

    private static @Nullable String judge(String start) {
        Matcher matcher = STATUS.matcher(start);
        if (!matcher.matches()) {
            return "no HTTP response";
        }
        int status = Integer.parseInt(matcher.group(1));
        return status >= 200 && status < 400 ? null : "status " + status;
    }

    private static void skipRest(Socket socket) {
        try {
            socket.setSoTimeout(50);
            socket.getInputStream().readNBytes(MAX_READ);
        } catch (IOException _) {
            // The status has already said all that matters.
        }
    }
}
