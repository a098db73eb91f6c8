package headgate.core.http;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.yaml.ConfigFile;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForwardingTest {
    private record Head(String chain, String method, String target, Protocol protocol, boolean streamContinues)
            implements RequestHead {
        @Override
        public void forEach(FieldSink sink) {
            sink.add("X-Forwarded-For", chain);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "192.0.2.9, 192.0.2.1, 127.0.0.5 | 192.0.2.1",
                "192.0.2.1:4711                  | 192.0.2.1",
                "[2001:db8::1]:443               | 2001:db8:0:0:0:0:0:1",
                "192.0.2.1, unknown, 127.0.0.5   | 127.0.0.5",
                "<b>                             | 127.0.0.1"
            })
    void clientIsTheNearestAddressThatIsNotATrustedProxy(String chain, String client) throws Exception {
        var trusted = ConfigFile.parse("pools: {a: {servers: ['127.0.0.1:1']}}\ntrusted-proxies: [127.0.0.0/8]")
                .trustedProxies();
        var request = new ClientRequest(new Head(chain, "GET", "/", Protocol.HTTP_1_0, false));
        var peer = new Peer(InetAddress.ofLiteral("127.0.0.1"), false);
        assertThat(Forwarding.of(request, peer, trusted).client()).isEqualTo(client);
    }
}
