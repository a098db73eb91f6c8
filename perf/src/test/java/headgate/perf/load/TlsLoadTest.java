package headgate.perf.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import headgate.perf.rig.Certificate;
import headgate.perf.rig.Lab;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsLoadTest {
    /** A resumed session keeps the creation time of the one that it continues. */
    @ParameterizedTest
    @CsvSource({"HTTP1_ONCE, 3", "HTTP1, 1"})
    void aLoadOfNewConnectionsResumesNoSession(Protocol protocol, int fullHandshakes) throws Exception {
        try (Lab lab = new Lab()) {
            Certificate certificate = Certificate.create(lab);
            JdkSslContext tls = (JdkSslContext) SslContextBuilder.forServer(
                            certificate.certFile().toFile(),
                            certificate.keyFile().toFile())
                    .sslProvider(SslProvider.JDK)
                    .build();
            Set<Long> sessions = ConcurrentHashMap.newKeySet();
            HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(tls.context()));
            server.createContext("/", exchange -> {
                sessions.add(((HttpsExchange) exchange).getSSLSession().getCreationTime());
                exchange.sendResponseHeaders(204, -1);
                exchange.close();
            });
            server.start();
            try {
                URI uri = URI.create("https://127.0.0.1:" + server.getAddress().getPort());
                Target target = new Target(uri, List.of(Request.get(uri)), protocol, Optional.of(certificate.x509()));
                for (int i = 0; i < 3; i++) {
                    assertThat(OneRequest.failure(target, Duration.ofMinutes(1)))
                            .isEmpty();
                    Thread.sleep(2); // Creation times are in milliseconds.
                }
            } finally {
                server.stop(0);
            }
            assertThat(sessions).hasSize(fullHandshakes);
        }
    }
}
