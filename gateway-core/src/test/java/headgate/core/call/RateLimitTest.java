package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.observe.GatewayStatus;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RateLimitTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static String file(String rateLimit) {
        return Rig.pool("limit: {policy: none}") + "trusted-proxies: 127.0.0.1\nroutes: [{path: /login, rate-limit: {"
                + rateLimit + "}}, {}]";
    }

    /** "in", or the Retry-After line. */
    private String ask(String target, String... lines) {
        if (!(rig.open("GET", target, lines).start() instanceof Step.Reply reply)) {
            return "in";
        }
        assertThat(Rig.reason(reply)).isEqualTo("rate-limited");
        return Rig.lines(reply::writeFields).getFirst();
    }

    @Test
    void aBurstPassesAndTheRestHearTheTrueWait() throws ConfigException {
        rig.start(file("rate: 6/m, burst: 2"));

        assertThat(Stream.of("/login", "/LOGIN", "/login%2F", "/").map(this::ask))
                .containsExactly("in", "in", "Retry-After: 10", "in");
        rig.pass(Duration.ofMillis(8500));
        assertThat(ask("/login")).isEqualTo("Retry-After: 2");
        rig.pass(Duration.ofMillis(1500));
        assertThat(Stream.of("/login", "/login").map(this::ask)).containsExactly("in", "Retry-After: 10");
    }

    @Test
    void aGrpcCallIsRefusedWithAGrpcStatus() throws ConfigException {
        rig.start(file("rate: 1/m"));
        ask("/login");

        var call = rig.open("POST", "/login", "Content-Type: application/grpc");
        assertThat(Rig.lines(((Step.Reply) call.start())::writeFields)).contains("grpc-status: 14");
    }

    @Test
    void anIpv6ClientIsItsWholeNetwork() throws ConfigException {
        rig.start(file("rate: 1/m, by: client-ip"));

        assertThat(Stream.of("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1", "192.0.2.1", "192.0.2.2")
                        .map(client -> ask("/login", "X-Forwarded-For: " + client)))
                .containsExactly("in", "Retry-After: 60", "in", "in", "in");
        assertThat(status().mostRefused()).containsExactly(new GatewayStatus.RefusedKey("2001:db8:0:1::/64", 1));
    }

    @Test
    void aSecondLineOfTheHeaderGainsNoBucket() throws ConfigException {
        rig.start(file("rate: 1/m, by: {header: X-Key}"));

        assertThat(ask("/login", "X-Key: secret")).isEqualTo("in");
        assertThat(ask("/login", "x-key: secret")).isEqualTo("Retry-After: 60");
        assertThat(ask("/login")).isEqualTo("in");
        assertThat(ask("/login", "X-Key: new", "X-Key: secret")).isEqualTo("Retry-After: 60");
        assertThat(ask("/login", "X-Key: newer", "X_Key: secret")).isEqualTo("Retry-After: 60");
        assertThat(status().mostRefused().toString()).doesNotContain("secret");
    }

    @Test
    void aReloadRefillsNothing() throws ConfigException {
        rig.start(file("rate: 1/s"));
        ask("/login");
        rig.reload(file("rate: 1/h, burst: 50"));

        assertThat(ask("/login")).isEqualTo("Retry-After: 3600");
        rig.pass(Duration.ofMinutes(30));
        assertThat(ask("/login")).isEqualTo("Retry-After: 1800");
        assertThat(status().admitted()).isOne();
    }

    @Test
    void observingOnlyCounts() throws ConfigException {
        rig.start(file("rate: 1/m, mode: observe"));

        assertThat(Stream.of("/login", "/login", "/login").map(this::ask)).containsOnly("in");
        assertThat(status().wouldRefuse()).isEqualTo(2);
        assertThat(status().refused()).isZero();
    }

    private GatewayStatus.RateLimit status() {
        return rig.gateway.status().routes().getFirst().rateLimit();
    }
}
