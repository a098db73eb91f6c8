package headgate.core.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.config.PoolConfig;
import headgate.core.config.yaml.ConfigFile;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServerPoolTest {
    private static final String THREE = "servers: ['127.0.0.1:1', '127.0.0.1:2', '127.0.0.1:3']";

    private long now;
    private int idleAllowed = 100;
    private List<String> answers = List.of();
    private ServerPool pool;

    private void configure(String settings) throws ConfigException {
        PoolConfig config =
                ConfigFile.parse("pools: {app: {" + settings + "}}").pools().get("app");
        if (pool == null) {
            pool = new ServerPool(
                    config, () -> now, this::lookUp, new IdleBudget(() -> idleAllowed), new Random(1)::nextDouble);
        }
        pool.apply(pool.prepare(config));
    }

    private List<InetAddress> lookUp(String host) throws UnknownHostException {
        if (host.endsWith(".test") && answers.isEmpty()) {
            throw new UnknownHostException(host);
        }
        return (host.endsWith(".test") ? answers.stream() : Stream.of(host))
                .map(InetAddress::ofLiteral)
                .toList();
    }

    private Server server(int index) {
        return pool.servers().get(index);
    }

    private long timesChosen(Server server, int calls) {
        return Stream.generate(() -> pool.choose(now))
                .limit(calls)
                .filter(server::equals)
                .count();
    }

    private void pass(Duration time) {
        now += time.toNanos();
    }

    @Test
    void leastRequestsPicksTheLeastBusyAndRotatesAmongEquals() throws Exception {
        configure(THREE);
        assertThat(timesChosen(server(0), 30)).isEqualTo(10);
        server(0).enter();
        server(2).enter();
        assertThat(timesChosen(server(1), 30)).isEqualTo(30);
    }

    @Test
    void aBusyPoolSharesCallsAmongEqualsByChance() throws Exception {
        configure(THREE);
        for (int i = 0; i < 30; i++) {
            pool.choose(now).enter();
        }
        assertThat(pool.servers()).extracting(Server::inFlight).containsOnly(10);
        assertThat(pool.servers())
                .allSatisfy(server -> assertThat(timesChosen(server, 3000)).isBetween(900L, 1100L));
    }

    @Test
    void aSlowerServerGetsFewerCalls() throws Exception {
        configure(THREE);
        server(0).took(Duration.ofMillis(100).toNanos(), now);
        server(1).took(Duration.ofMillis(120).toNanos(), now);
        server(2).took(Duration.ofSeconds(1).toNanos(), now);
        assertThat(timesChosen(server(2), 30)).isZero();
        for (int i = 0; i < 30; i++) {
            pool.choose(now).enter();
        }
        assertThat(pool.servers()).extracting(Server::inFlight).containsExactlyInAnyOrder(15, 14, 1);
    }

    @Test
    void anIdleServersSlownessIsForgotten() throws Exception {
        configure(THREE);
        for (int i = 0; i < 3; i++) {
            server(i).took(Duration.ofMillis(i == 2 ? 1000 : 100).toNanos(), now);
        }
        pass(Duration.ofSeconds(2));
        assertThat(timesChosen(server(2), 30)).isEqualTo(10);
    }

    @Test
    void roundRobinStaysEvenAroundAnUnhealthyServer() throws Exception {
        configure(THREE + ", balance: round-robin, health: {path: /, every: 1s}");
        pool.checked(server(1), "down");
        assertThat(timesChosen(server(1), 30)).isEqualTo(10);
        pool.checked(server(1), "down");
        assertThat(timesChosen(server(2), 30)).isEqualTo(15);
        pool.checked(server(1), null);
        assertThat(timesChosen(server(1), 30)).isEqualTo(10);
    }

    @Test
    void serverThatFailsFastGetsLittleUntilItRecovers() throws Exception {
        configure(THREE);
        server(0).enter();
        server(1).enter();
        for (int i = 0; i < 30; i++) {
            server(2).answered(500);
        }
        assertThat(timesChosen(server(2), 3000)).isBetween(20L, 90L);
        for (int i = 0; i < 15; i++) {
            server(2).answered(200);
        }
        assertThat(timesChosen(server(2), 100)).isEqualTo(100);
    }

    @Test
    void ejectsAtMostHalfAndOnlyForAWhile() throws Exception {
        configure(THREE + ", eject: {after-failures: 2, for: 10s}");
        pool.failed(server(0), now);
        server(0).answered(500);
        pool.failed(server(0), now);
        assertThat(server(0).isEjected(now)).isFalse();
        pool.failed(server(0), now);
        pool.failed(server(1), now);
        pool.failed(server(1), now);
        assertThat(pool.servers()).extracting(server -> server.isEjected(now)).containsExactly(true, false, false);
        assertThat(timesChosen(server(0), 100)).isZero();
        pass(Duration.ofSeconds(10));
        assertThat(timesChosen(server(0), 100)).isGreaterThan(30);
    }

    @Test
    void newServerStartsSlowly() throws Exception {
        configure("servers: ['127.0.0.1:1', '127.0.0.1:2'], slow-start: 10s");
        pool.servers().forEach(Server::enter);
        configure(THREE + ", slow-start: 10s");
        pass(Duration.ofSeconds(3));
        assertThat(timesChosen(server(2), 3000)).isBetween(240L, 360L);
        pass(Duration.ofSeconds(7));
        assertThat(timesChosen(server(2), 100)).isEqualTo(100);
    }

    @Test
    void retriesStayWithinTheFloorPlusAShareOfCalls() throws Exception {
        configure(THREE + ", retry: {budget: 10%, min-per-second: 5}");
        timesChosen(server(0), 200);
        assertThat(retriesGranted()).isEqualTo(25);
        pass(Duration.ofMinutes(1));
        assertThat(retriesGranted()).isEqualTo(5);
    }

    private long retriesGranted() {
        return Stream.generate(() -> pool.chooseForRetry(List.of(server(0)), now))
                .limit(100)
                .filter(server -> server != null)
                .count();
    }

    @Test
    void nameIsFollowedAndKeepsItsAddressesWhenLookupsFail() throws Exception {
        configure("servers: ['dns+http://shop.test:80']");
        assertThat(pool.choose(now)).isNull();
        assertThat(pool.unresolved()).hasSize(1);
        answers = List.of("127.0.0.2", "::1", "127.0.0.3");
        pool.refreshAddresses();
        Server gone = server(0);
        Server kept = server(1);
        answers = List.of("127.0.0.4", "127.0.0.3");
        pool.refreshAddresses();
        answers = List.of();
        pool.refreshAddresses();
        assertThat(pool.servers())
                .extracting(Server::url)
                .containsExactly("http://127.0.0.3:80", "http://127.0.0.4:80");
        assertThat(server(0)).isSameAs(kept);
        assertThat(kept.hostField()).isEqualTo("shop.test");
        assertThat(new IdleConnections<String>(() -> now).offer(gone.endpoint(), "a"))
                .isFalse();
    }

    @Test
    void idleConnectionsAreBoundedAcrossThreadsAndExpireOldestFirst() throws Exception {
        configure(THREE + ", idle: {max: 3, timeout: 30s}");
        Endpoint endpoint = server(0).endpoint();
        IdleConnections<String> idle = new IdleConnections<>(() -> now);
        idle.offer(endpoint, "old");
        pass(Duration.ofSeconds(20));
        idle.offer(endpoint, "middle");
        idle.offer(endpoint, "new");
        assertThat(new IdleConnections<String>(() -> now).offer(endpoint, "surplus"))
                .isFalse();
        pass(Duration.ofSeconds(10));
        assertThat(idle.takeExpired()).containsExactly("old");
        assertThat(idle.take(endpoint)).isEqualTo("new");
        assertThat(idle.remove(endpoint, "new")).isFalse();
        assertThat(server(0).idleConnections()).isOne();
    }

    private boolean usableAfterTimeouts(int checks) {
        for (int i = 0; i < checks; i++) {
            pass(Duration.ofSeconds(1));
            pool.checkTimedOut(server(0), "timeout");
        }
        return server(0).isUsable(now);
    }

    @Test
    void aServerThatAnswersRequestsOutlastsChecksThatTimeOutUntilItFallsSilent() throws Exception {
        configure(THREE + ", health: {path: /, every: 1s}");
        server(0).enter();
        for (int answers = 0; answers < 3; answers++) {
            server(0).working(Duration.ofSeconds(5).toNanos());
            assertThat(usableAfterTimeouts(5)).isTrue();
        }
        assertThat(usableAfterTimeouts(6)).isFalse();
        server(0).working(0);
        assertThat(usableAfterTimeouts(1)).isTrue();
    }

    @Test
    void answersExcuseNeitherAFailedCheckNorSilenceWithNoRequests() throws Exception {
        configure(THREE + ", health: {path: /, every: 1s}");
        server(0).working(Duration.ofSeconds(20).toNanos());
        assertThat(usableAfterTimeouts(3)).isFalse();

        pool.checked(server(0), null);
        server(0).enter();
        server(0).working(1);
        pool.checked(server(0), "status 503");
        server(0).working(1);
        assertThat(usableAfterTimeouts(1)).isFalse();
    }

    @Test
    void idleConnectionsOfAllServersShareABudgetAndGiveWay() throws Exception {
        configure(THREE);
        idleAllowed = 3;
        IdleConnections<String> idle = new IdleConnections<>(() -> now);
        List.of("a", "b", "c").forEach(each -> idle.offer(server(0).endpoint(), each));
        assertThat(idle.offer(server(1).endpoint(), "d")).isFalse();
        assertThat(idle.takeExpired()).isEmpty();
        pass(Duration.ofSeconds(1));
        assertThat(idle.takeExpired()).containsExactly("a");
        assertThat(idle.offer(server(1).endpoint(), "d")).isTrue();
        idleAllowed = 0;
        assertThat(idle.takeExpired()).containsExactlyInAnyOrder("b", "c", "d");
    }
}
