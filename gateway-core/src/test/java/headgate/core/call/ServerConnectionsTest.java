package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.head;
import static headgate.core.call.Rig.lines;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.IdleConnections;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.security.cert.CertificateExpiredException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which connection to a server a call may use. */
class ServerConnectionsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final IdleConnections<String> idle = new IdleConnections<>(() -> rig.now);

    private Endpoint endpoint(ClientConnection client, String... lines) {
        try (ProxyCall call = rig.open(client, head("GET", "/", lines))) {
            return ((Step.Forward) call.start()).endpoint();
        }
    }

    private static String address(Step step) {
        return ((InetSocketAddress) ((Step.Forward) step).endpoint().address())
                .getAddress()
                .getHostAddress();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NTLM abc", "ntlm abc", "Negotiate abc", "Kerberos abc"})
    void loggedInConnectionServesOneClientAndClosesWithIt(String credentials) throws Exception {
        rig.start("pools: {app: {servers: ['127.0.0.1:1', '127.0.0.1:2'], balance: round-robin}}");
        ClientConnection anna = rig.connect();
        Endpoint own = endpoint(anna, "Authorization: Basic abc", "Authorization: " + credentials);
        idle.offer(own, "anna's");
        for (int i = 0; i < 3; i++) {
            assertThat(idle.take(endpoint(rig.connect()))).isNull();
            assertThat(endpoint(anna)).isSameAs(own);
        }
        assertThat(idle.takeExpired()).isEmpty();
        anna.close();
        assertThat(idle.takeExpired()).containsExactly("anna's");
    }

    @Test
    void usersOfATrustedProxyDoNotShareALogin() throws Exception {
        rig.start(pool("") + "trusted-proxies: [127.0.0.1/32]");
        ClientConnection proxy = rig.connect();
        Endpoint own = endpoint(proxy, "X-Forwarded-For: 192.0.2.1", "Authorization: NTLM abc");
        assertThat(endpoint(proxy, "X-Forwarded-For: 192.0.2.2")).isNotSameAs(own);
        assertThat(endpoint(proxy, "X-Forwarded-For: 192.0.2.1")).isSameAs(own);
    }

    @Test
    void otherCredentialsShareConnections() throws Exception {
        rig.start(pool(""));
        assertThat(endpoint(rig.connect(), "Authorization: Bearer abc")).isSameAs(endpoint(rig.connect()));
    }

    @Test
    void everyAddressIsTriedWithoutARetryAndTheOneThatAnsweredComesFirst() throws Exception {
        rig.addresses = List.of("127.0.0.2", "127.0.0.3", "::1");
        rig.start("pools: {app: {servers: ['shop.test:1'], retry: {attempts: 1}}}");
        ProxyCall call = rig.open("POST", "/");
        assertThat(address(call.start())).isEqualTo("127.0.0.2");
        assertThat(address(call.failed(Failure.CONNECT_TIMEOUT))).isEqualTo("127.0.0.3");
        call.connected(false);
        rig.gateway.pools().forEach(servers -> servers.refreshAddresses());

        ProxyCall next = rig.open("POST", "/");
        assertThat(address(next.start())).isEqualTo("127.0.0.3");
        assertThat(address(next.failed(Failure.CONNECT_FAILED))).isEqualTo("127.0.0.2");
        assertThat(address(next.failed(Failure.CONNECT_FAILED))).isEqualTo("0:0:0:0:0:0:0:1");
        assertThat(reason(next.failed(Failure.CONNECT_FAILED))).isEqualTo("connect-failed");
        assertThat(rig.gateway.status().pools().getFirst().retries()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"timeout=4, 3000", "'max=100, Timeout = 5', 4000", "timeout=1, 500", "timeout=99, 30000", "x=1, 30000"})
    void connectionIsGivenUpBeforeTheServersKeepAliveEnds(String hint, long millis) throws Exception {
        rig.start(pool(""));
        rig.sent("/").responded(204, Protocol.HTTP_1_1, fields("Keep-Alive: " + hint));
        Endpoint endpoint = endpoint(rig.connect());
        idle.offer(endpoint, "first");
        idle.offer(endpoint, "second");
        rig.pass(Duration.ofMillis(millis - 1));
        assertThat(idle.take(endpoint)).isEqualTo("second");
        rig.pass(Duration.ofMillis(1));
        assertThat(idle.take(endpoint)).isNull();
        assertThat(idle.takeExpired()).containsExactly("first");
    }

    @Test
    void failedConnectionIsJudgedByItsTypeAndNotItsText() throws Exception {
        rig.start(pool(""));
        ProxyCall call = rig.open("GET", "/");
        Step.Forward forward = (Step.Forward) call.start();
        assertThat(forward.connectFailure(new IOException(new BindException("Adresse nicht verfügbar"))))
                .isEqualTo(Failure.OUT_OF_SOCKETS);
        assertThat(forward.connectFailure(new ConnectException("Too many open files")))
                .isEqualTo(Failure.CONNECT_FAILED);
        assertThat(forward.connectFailure(new SocketException("Network is unreachable")))
                .isEqualTo(Failure.CONNECT_FAILED);
        assertThat(forward.connectFailure(new SSLHandshakeException("no"))).isEqualTo(Failure.TLS_FAILED);

        Step step =
                call.failed(forward.connectFailure(new SSLHandshakeException("no", new CertificateExpiredException())));
        assertThat(lines(((Step.Reply) step)::writeFields))
                .contains("Proxy-Status: headgate; error=tls_certificate_error; details=\"connect-failed\"");
    }

    @Test
    void bodiesCutInARowEjectAServerAndStreamsDoNot() throws Exception {
        rig.start("pools: {app: {servers: [1, 2], balance: round-robin, eject: {after-failures: 2}}}");
        Runnable whole = () -> {
            ProxyCall call = rig.sent("/");
            call.responded(200, Protocol.HTTP_1_1, fields("Content-Length: 9"));
            call.serverFinished();
        };
        Consumer<String> cut = field -> {
            ProxyCall call = rig.sent("/");
            call.responded(200, Protocol.HTTP_1_1, fields(field));
            call.failed(Failure.SERVER_CLOSED);
            whole.run();
        };
        cut.accept("Content-Length: 9");
        whole.run();
        whole.run();
        cut.accept("Content-Length: 9");
        cut.accept("Content-Type: text/event-stream");
        assertThat(rig.gateway.status().pools().getFirst().servers()).noneMatch(server -> server.ejected());
        cut.accept("Transfer-Encoding: chunked");
        assertThat(rig.gateway.status().pools().getFirst().servers().getFirst().ejected())
                .isTrue();
    }
}
