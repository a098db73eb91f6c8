package headgate.core.upstream;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A health check's GET over HTTP/1.1. */
final class Http1Check {
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");
    private static final int STATUS_END = "HTTP/1.1 200".length();
    private static final int MAX_INTERIM_RESPONSES = 8;
    private static final int MAX_INTERIM_BYTES = 64 * 1024;

    /** Reading a short answer to its end spares the server a reset. */
    private static final int MAX_READ = 4096;

    private Http1Check() {}

    /** The status of the final response. */
    static int status(Socket socket, String host, String path) throws IOException {
        String request = "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nUser-Agent: " + HealthCheck.USER_AGENT
                + "\r\nConnection: close\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        InputStream in = new BufferedInputStream(socket.getInputStream());
        int status = readStatus(in);
        for (int interim = 0; status < 200 && status != 101 && interim < MAX_INTERIM_RESPONSES; interim++) {
            skipHead(in);
            status = readStatus(in);
        }
        try {
            socket.setSoTimeout(50);
            in.readNBytes(MAX_READ);
        } catch (IOException _) {
            // The check needs only the status, which has been read.
        }
        return status;
    }

    private static int readStatus(InputStream in) throws IOException {
        Matcher matcher = STATUS.matcher(new String(in.readNBytes(STATUS_END), StandardCharsets.ISO_8859_1));
        if (!matcher.matches()) {
            throw new ProtocolException("no HTTP/1.1 response");
        }
        return Integer.parseInt(matcher.group(1));
    }

    private static void skipHead(InputStream in) throws IOException {
        for (int read = 0, lineEnds = 0; lineEnds < 2; read++) {
            int next = in.read();
            if (next < 0 || read == MAX_INTERIM_BYTES) {
                throw new ProtocolException("no end to an interim response");
            }
            lineEnds = next == '\n' ? lineEnds + 1 : next == '\r' ? lineEnds : 0;
        }
    }
}
