package headgate.cli;

import headgate.core.config.yaml.Addresses;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Talks to a running gateway's admin port. The message of each {@link IOException} is written for the user. */
final class AdminClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_ANSWER = 32 * 1024 * 1024;

    /** The gateway answered, and wants a token that we do not have. Trying again cannot help. */
    static final class TokenException extends IOException {
        private static final long serialVersionUID = 1L;

        TokenException(String message) {
            super(message);
        }
    }

    private final String address;
    private final String token;

    AdminClient(InetSocketAddress address, @Nullable String token) {
        this.address = Addresses.print(address);
        this.token = token == null ? "" : token.strip();
    }

    String address() {
        return address;
    }

    JsonNode status() throws IOException {
        return ask("GET", "/status", "pools");
    }

    /** The answer holds {@code errors} if the gateway rejected its file. */
    JsonNode reload() throws IOException {
        return ask("POST", "/reload", "generation");
    }

    private JsonNode ask(String method, String path, String expectedField) throws IOException {
        if (token.chars().anyMatch(Character::isISOControl)) {
            throw new TokenException("HEADGATE_TOKEN holds a line break or another control character");
        }
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://" + address + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestMethod(method);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        if (!token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        int status;
        byte[] body;
        try {
            status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                body = in == null ? new byte[0] : in.readNBytes(MAX_ANSWER);
            }
        } catch (ConnectException e) {
            throw new IOException("no gateway answers at " + address + "; start one, or name it with --admin", e);
        } catch (SocketTimeoutException e) {
            throw new IOException(address + " did not answer within " + TIMEOUT.toSeconds() + " s", e);
        } catch (IOException e) {
            throw new IOException("cannot talk to " + address + ": " + e.getMessage(), e);
        }
        return understand(status, body, expectedField);
    }

    private JsonNode understand(int status, byte[] body, String expectedField) throws IOException {
        if (status == 401) {
            throw new TokenException(
                    token.isEmpty()
                            ? "the gateway at " + address + " wants its admin-token; put it in HEADGATE_TOKEN"
                            : "the gateway at " + address + " does not accept the token in HEADGATE_TOKEN");
        }
        String stranger = address + " does not answer like Headgate's admin port (status " + status
                + "); --admin takes the file's `admin` address, not `listen`";
        try {
            JsonNode answer = JsonMapper.shared().readTree(body);
            if (status == 200 ? answer.hasNonNull(expectedField) : status == 400 && answer.hasNonNull("errors")) {
                return answer;
            }
            throw new IOException(stranger);
        } catch (JacksonException e) {
            throw new IOException(stranger, e);
        }
    }
}
