package headgate.core.gateway;

import static headgate.core.call.Rig.pool;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.ProxyCall;
import headgate.core.call.Rig;
import headgate.core.call.Step;
import headgate.core.observe.GatewayStatus;
import headgate.limits.Policy;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReloadTest {
    private static final String TWO_PERMITS = pool("limit: {policy: semaphore, max-concurrent: 2}");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void permitsFromBeforeCountAgainstTheNewLimitAndWaitersKeepTheirPlace() throws Exception {
        rig.start(TWO_PERMITS);
        List<ProxyCall> running = List.of(rig.sent("/"), rig.sent("/"));
        Step.Wait waiter = (Step.Wait) rig.open("GET", "/").start();
        rig.reload(pool("limit: {policy: bulkhead, max-concurrent: 1, queue: {size: 5}}"));
        running.get(0).close();
        assertThat(waiter.ticket().decision()).isNull();
        assertThat(rig.gateway.status().pools().getFirst().servers().getFirst().inFlight())
                .isOne();
        running.get(1).close();
        assertThat(waiter.ticket().decision()).isInstanceOf(headgate.limits.Permit.class);
    }

    @Test
    void saysWhatChangedInTheFilesKeysAndShowsNoSecret() throws Exception {
        rig.start(
                TWO_PERMITS
                        + "admin-token: first-secret-token\nroutes: [{name: a, path: /a, pool: app}, {name: b, path: /b, pool: app}]");
        ReloadResult result = rig.reload(
                pool("eject: {for: 1500ms}, limit: {policy: gradient, max-concurrent: 2}")
                        + "admin-token: second-secret-token\n"
                        + "routes: [{name: b, path: /b, pool: app}, {name: a, path: /a, pool: app}, {name: c, path: /, pool: app}]");
        assertThat(result)
                .isEqualTo(new ReloadResult.Applied(
                        2,
                        List.of(
                                "admin-token: changed",
                                "pools.app.eject.for: 10s -> 1500ms",
                                "pools.app.limit.policy: semaphore -> gradient",
                                "pools.app.limit.hold-streams: false -> auto",
                                "routes.c: added",
                                "routes: new order")));
    }

    @Test
    void keyThatNeedsARestartRejectsTheWholeFile() throws Exception {
        rig.start(TWO_PERMITS);
        ReloadResult result = rig.reload(pool("limit: {policy: none}") + "listen: 8081");
        assertThat(((ReloadResult.Rejected) result).errors())
                .singleElement()
                .asString()
                .contains("listen", "restart");
        assertThat(rig.limit().policy()).isEqualTo(Policy.SEMAPHORE);
    }

    @Test
    void errorShowsUntilAGoodFileComes() throws Exception {
        rig.start(TWO_PERMITS);
        rig.reload("pools: {app: {serv");
        assertThat(rig.gateway.status())
                .extracting(GatewayStatus::generation, GatewayStatus::failedReloads)
                .containsExactly(1L, 1L);
        assertThat(rig.gateway.status().configError()).contains("headgate.yaml:1");
        rig.reload(TWO_PERMITS);
        assertThat(rig.gateway.status().configError()).isNull();
    }

    @Test
    void callOfARemovedPoolStillEnds() throws Exception {
        rig.start(TWO_PERMITS);
        ProxyCall holder = rig.sent("/");
        rig.sent("/");
        ProxyCall waiter = rig.open("GET", "/");
        waiter.start();
        rig.reload("pools: {other: {servers: ['127.0.0.1:2']}}");
        holder.close();
        assertThat(((InetSocketAddress)
                                ((Step.Forward) waiter.decided()).endpoint().address())
                        .getPort())
                .isOne();
    }
}
