package headgate.core.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import headgate.core.config.yaml.ConfigFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Http2ConnectionsTest {
    private long now;
    private final List<FakeWire> wires = new ArrayList<>();
    private final Http2Connections<FakeWire> connections =
            new Http2Connections<>(() -> now, connection -> new FakeWire(connection, wires));
    private PoolConfig pool;
    private Endpoint endpoint;

    @BeforeEach
    void configure() throws ConfigException {
        pool = ConfigFile.parse("pools: {app: {servers: 1, protocol: http2}}")
                .pools()
                .get("app");
        endpoint = new Endpoint(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 1),
                "shop",
                null,
                pool,
                new IdleBudget(() -> 100));
    }

    private StreamLease<FakeWire> lease() {
        return connections.lease(endpoint, pool.timeouts());
    }

    private void passSeconds(int seconds) {
        for (int i = 0; i < seconds; i++) {
            now += Duration.ofSeconds(1).toNanos();
            connections.tick();
        }
    }

    @Test
    void callsShareAConnectionUpToTheServersBound() {
        List<StreamLease<FakeWire>> leases =
                Stream.generate(this::lease).limit(5).toList();
        assertThat(wires).hasSize(1);
        assertThat(leases).noneMatch(lease -> lease.ready().isDone());
        wires.getFirst().accept(2);
        assertThat(wires).hasSize(3);
        wires.get(1).accept(2);
        wires.get(2).accept(2);
        assertThat(leases.stream().map(lease -> wires.indexOf(lease.ready().resultNow())))
                .containsExactly(0, 0, 1, 1, 2);

        leases.getFirst().close();
        leases.getFirst().close();
        assertThat(lease().ready().resultNow()).isSameAs(wires.getFirst());
        assertThat(lease().ready().resultNow()).isSameAs(wires.get(2));
    }

    @Test
    void afterGoAwayNewCallsGoElsewhereAndTheLastOldOneCloses() {
        StreamLease<FakeWire> old = lease();
        wires.getFirst().accept(-1);
        wires.getFirst().connection.goAway(1);
        lease();
        assertThat(wires).hasSize(2);
        assertThat(wires.getFirst().closed).isFalse();
        old.close();
        assertThat(wires.getFirst().closed).isTrue();
        assertThat(endpoint.idleCount.used()).isEqualTo(0);
    }

    @Test
    void anIdleConnectionIsNeverPingedAndExpires() {
        lease().close();
        wires.getFirst().accept(-1);
        passSeconds(29);
        assertThat(endpoint.idleCount.used()).isEqualTo(1);
        assertThat(wires.getFirst().closed).isFalse();
        passSeconds(1);
        assertThat(wires.getFirst().closed).isTrue();
        assertThat(wires.getFirst().pings).isZero();
        assertThat(endpoint.idleCount.used()).isEqualTo(0);
    }

    @Test
    void aQuietServerIsPingedOnceInFiveMinutesUnlessItSendsSomething() {
        StreamLease<FakeWire> lease = lease();
        FakeWire wire = wires.getFirst();
        wire.accept(-1);
        passSeconds(5);
        assertThat(wire.pings).isOne();
        wire.connection.pingAnswered();
        passSeconds(300);
        assertThat(wire.pings).isOne();
        passSeconds(10);
        assertThat(wire.pings).isEqualTo(2);

        lease.heard();
        passSeconds(6);
        assertThat(wire.pings).isEqualTo(3);
        passSeconds(19);
        assertThat(wire.closed).isFalse();
        passSeconds(1);
        assertThat(wire.closed).isTrue();
    }

    @Test
    void aConnectIsTimedShortlyAndTheSettingsAsLongAsAnAnswer() {
        StreamLease<FakeWire> unreached = lease();
        passSeconds(1);
        assertThat(unreached.ready().exceptionNow()).isInstanceOf(SocketTimeoutException.class);
        assertThat(wires.getFirst().closed).isTrue();

        StreamLease<FakeWire> slow = lease();
        wires.getLast().connection.opened(null);
        passSeconds(29);
        assertThat(slow.ready()).isNotDone();
        passSeconds(1);
        assertThat(slow.ready().exceptionNow()).isInstanceOf(SocketTimeoutException.class);
    }
}
