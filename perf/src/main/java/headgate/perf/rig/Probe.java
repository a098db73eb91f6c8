package headgate.perf.rig;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;

/** Single blocking requests. */
public final class Probe {
    private static final int MAX_BODY = 4 << 20;
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private Probe() {}

    /** The body of a GET. Throws for a status of 400 or more, and follows no redirect. */
    public static byte[] get(URI uri) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        int status = connection.getResponseCode();
        if (status >= 400) {
            connection.disconnect();
            throw new IOException("the answer had status " + status);
        }
        try (InputStream body = connection.getInputStream()) {
            return body.readNBytes(MAX_BODY);
        }
    }

    static boolean answers(URI uri) {
        try {
            get(uri);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    static boolean accepts(URI uri) {
        try (Socket _ = new Socket(uri.getHost(), uri.getPort())) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
