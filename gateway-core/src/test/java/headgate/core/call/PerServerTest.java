package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import headgate.core.observe.GatewayStatus;
import headgate.core.upstream.PoolUpkeep;
import headgate.limits.Permit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PerServerTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private static String twoServers(String limit) {
        return "pools: {app: {servers: ['127.0.0.1:1', '127.0.0.1:2'], balance: round-robin,"
                + " eject: {after-failures: 2, for: 10s}, limit: {" + limit + "}}}";
    }

    private List<Integer> inFlight() {
        return rig.gateway.status().pools().getFirst().servers().stream()
                .map(GatewayStatus.Server::inFlight)
                .toList();
    }

    private int limitAfterUpkeep() {
        new PoolUpkeep().tick(rig.gateway.pools(), rig.now);
        return rig.limit().limit();
    }

    private Step retryTowardsAFullServer(ProxyCall retried) {
        assertThat(retried.start()).isInstanceOf(Step.Forward.class);
        return retried.failed(Failure.CONNECT_FAILED);
    }

    @Test
    void aFullServerLosesItsTurn() throws Exception {
        rig.start(twoServers("policy: bulkhead, per-server: 1"));
        rig.sent("/");
        rig.sent("/").close();
        rig.sent("/");
        assertThat(inFlight()).containsExactly(1, 1);
        assertThat(reason(rig.open("GET", "/").start())).isEqualTo("limit-reached");
    }

    @Test
    void aRetryWaitsForASlot() throws Exception {
        rig.start(twoServers("policy: semaphore, per-server: 1, queue: {timeout: 5s}"));
        ProxyCall holder = rig.sent("/");
        ProxyCall retried = rig.open("GET", "/");
        Step.Wait wait = (Step.Wait) retryTowardsAFullServer(retried);
        rig.pass(Duration.ofSeconds(2));
        assertThat(retried.deadlines().expired()).isNull();
        assertThat(wait.ticket().decision()).isNull();
        holder.close();
        assertThat(wait.ticket().decision()).isInstanceOf(Permit.class);
        assertThat(retried.decided()).isInstanceOf(Step.Forward.class);
        assertThat(inFlight()).containsExactly(1, 0);
    }

    @Test
    void aRetryThatGetsNoSlotIsRefusedAndOneWhoseClientLeftTakesNone() throws Exception {
        rig.start(twoServers("policy: semaphore, per-server: 1"));
        ProxyCall holder = rig.sent("/");
        ProxyCall late = rig.open("GET", "/");
        retryTowardsAFullServer(late);
        rig.pass(Duration.ofSeconds(1));
        assertThat(reason(late.decided())).isEqualTo("queue-timeout");

        ProxyCall left = rig.open("GET", "/");
        retryTowardsAFullServer(left);
        holder.close();
        assertThat(left.clientLeft()).isTrue();
        assertThat(left.decided()).isEqualTo(Step.Abort.ABORT);
        rig.sent("/");
        assertThat(inFlight()).containsExactly(1, 0);
    }

    @Test
    void theLimitFollowsTheUsableServersUpToMaxConcurrent() throws Exception {
        rig.start(twoServers("policy: semaphore, per-server: 4000"));
        assertThat(rig.limit().limit()).isEqualTo(8000);
        var pool = rig.gateway.pools().iterator().next();
        pool.failed(pool.servers().getFirst(), rig.now);
        pool.failed(pool.servers().getFirst(), rig.now);
        assertThat(limitAfterUpkeep()).isEqualTo(4000);
        rig.pass(Duration.ofSeconds(10));
        assertThat(limitAfterUpkeep()).isEqualTo(8000);
        rig.reload(twoServers("policy: semaphore, per-server: 4, max-concurrent: 6"));
        assertThat(rig.limit().limit()).isEqualTo(6);
        rig.reload(twoServers("per-server: 4, min-concurrent: 20"));
        assertThat(rig.limit().limit()).isEqualTo(8);
    }

    @Test
    void observeModeCapsNothing() throws Exception {
        rig.start(twoServers("policy: bulkhead, per-server: 1, mode: observe"));
        for (int i = 0; i < 4; i++) {
            rig.sent("/");
        }
        assertThat(inFlight()).containsExactly(2, 2);
        assertThat(rig.limit().wouldRefuse()).isEqualTo(2);
    }

    @Test
    void aStreamThatGivesUpItsPermitGivesUpItsSlot() throws Exception {
        rig.start(Rig.pool("limit: {policy: bulkhead, per-server: 1}"));
        rig.sent("/").responded(200, Protocol.HTTP_1_1, fields("Content-Type: text/event-stream"));
        assertThat(rig.open("GET", "/").start()).isInstanceOf(Step.Forward.class);
    }
}
