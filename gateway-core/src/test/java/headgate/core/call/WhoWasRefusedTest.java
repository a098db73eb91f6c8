package headgate.core.call;

import static headgate.core.call.Rig.pool;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.observe.CallRecord;
import headgate.core.observe.GatewayStatus.RefusedKey;
import headgate.limits.Priority;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WhoWasRefusedTest {
    private static final String ONE = "policy: bulkhead, max-concurrent: 1";

    @RegisterExtension
    final Rig rig = new Rig();

    private CallRecord call(String... lines) {
        try (ProxyCall call = rig.open("GET", "/", lines)) {
            call.start();
        }
        return rig.lastEnded;
    }

    private List<RefusedKey> mostRefused() {
        return rig.gateway.status().pools().getFirst().mostRefused();
    }

    @Test
    void aHeaderIsShownAsItsDigestUnlessTheFileSaysOtherwise() throws Exception {
        rig.start(pool("limit: {" + ONE + ", fair-by: {header: X-Key}}"));
        rig.sent("/");
        CallRecord refused = call("X-Key: abc");
        assertThat(refused.key()).isEqualTo("ba7816bf8f01");
        assertThat(refused.refusedBy()).isEqualTo(CallRecord.Refuser.POOL);
        assertThat(mostRefused()).containsExactly(new RefusedKey("ba7816bf8f01", 1));

        rig.reload(pool("limit: {" + ONE + ", fair-by: {header: X-Key, show: true}}"));
        assertThat(call("X-Key: abc").key()).isEqualTo("abc");
        assertThat(call().key()).isEmpty();
        call("X-Key: abc");
        rig.reload(pool("slow-start: 1s, limit: {" + ONE + ", fair-by: {header: X-Key, show: true}}"));
        assertThat(mostRefused()).containsExactly(new RefusedKey("abc", 2), new RefusedKey("", 1));
    }

    @Test
    void aRoutesRefusalNamesTheRouteAndItsKey() throws Exception {
        rig.start(pool("limit: {fair-by: {header: X-Key}}") + "routes: [{priority: high, limit: {" + ONE
                + ", fair-by: client-ip}}]");
        rig.sent("/");
        CallRecord refused = call("X-Key: abc");
        assertThat(refused.refusedBy()).isEqualTo(CallRecord.Refuser.ROUTE);
        assertThat(refused.key()).isEqualTo("127.0.0.1");
        assertThat(refused.priority()).isEqualTo(Priority.HIGH);
        assertThat(rig.gateway.status().routes().getFirst().mostRefused())
                .containsExactly(new RefusedKey("127.0.0.1", 1));
        assertThat(mostRefused()).isEmpty();
    }

    @Test
    void observeModeMarksTheCallsThatItWouldRefuse() throws Exception {
        rig.start(pool("limit: {" + ONE + ", mode: observe}"));
        assertThat(call().wouldRefuse()).isFalse();
        rig.sent("/");
        CallRecord excess = call();
        assertThat(excess.wouldRefuse()).isTrue();
        assertThat(excess.refusedBy()).isNull();
        assertThat(excess.key()).isNull();
    }

    @Test
    void inventedKeysDoNotHideOneThatIsRefusedOften() throws Exception {
        rig.start(pool("limit: {" + ONE + ", fair-by: {header: X-Key, show: true}}"));
        rig.sent("/");
        for (int i = 0; i < 2000; i++) {
            call("X-Key: " + (i % 20 == 0 ? "greedy" : i));
        }
        assertThat(mostRefused()).hasSizeLessThanOrEqualTo(5);
        assertThat(mostRefused().getFirst().key()).isEqualTo("greedy");
        assertThat(mostRefused().getFirst().refused()).isBetween(100L - 2000 / MostRefused.KEPT, 100L);
    }
}
