package headgate.core.upstream;

import headgate.core.config.PoolConfig;
import headgate.core.tls.ClientTls;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One check of a server, on a connection of its own. It uses a socket because the JDK's HTTP clients cannot connect to
 * one address of a name while sending and verifying that name, as a {@code dns+} server needs.
 */
final class HealthCheck {
    static final String USER_AGENT = "headgate-health";

    private HealthCheck() {}

    /** Returns what is wrong with the server's answer, or null if it passes. Any of its addresses may answer. */
    static @Nullable String fault(Server server, PoolConfig.Health health, Duration timeout) throws IOException {
        int millis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
        List<Endpoint> addresses = server.endpoints();
        for (int index = 0; ; index++) {
            Endpoint endpoint = addresses.get(index);
            try (Socket plain = endpoint.isUnix() ? new UnixSocket() : new Socket(Proxy.NO_PROXY)) {
                try {
                    plain.connect(endpoint.address(), millis);
                } catch (IOException e) {
                    if (index + 1 == addresses.size()) {
                        throw e;
                    }
                    continue;
                }
                if (index > 0) {
                    server.prefer(endpoint);
                }
                plain.setSoTimeout(millis);
                return ask(plain, server, endpoint, health);
            }
        }
    }

    private static @Nullable String ask(Socket plain, Server server, Endpoint endpoint, PoolConfig.Health health)
            throws IOException {
        String host = health.host() == null ? server.hostField() : health.host();
        ClientTls tls = endpoint.tls();
        try (Socket socket = tls == null ? plain : tls.wrap(plain, server.source.host(), endpoint.isHttp2())) {
            if (!endpoint.isHttp2()) {
                return judge(Http1Check.status(socket, host, health.target()));
            }
            if (socket instanceof SSLSocket secure) {
                secure.startHandshake();
                if (!"h2".equals(secure.getApplicationProtocol())) {
                    return "it does not speak HTTP/2";
                }
            }
            Http2Check check = new Http2Check(socket, endpoint.scheme(), host);
            return health.grpc() == null
                    ? judge(check.get(health.target()))
                    : GrpcHealth.fault(check.call(health.target(), GrpcHealth.request(health.grpc())));
        }
    }

    private static @Nullable String judge(int status) {
        return status >= 200 && status < 400 ? null : "status " + status;
    }
}
