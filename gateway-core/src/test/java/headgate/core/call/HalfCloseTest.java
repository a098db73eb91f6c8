package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.pool;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HalfCloseTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void underHoldTheClientGetsItsAnswer() throws Exception {
        rig.start(pool(""));
        ProxyCall early = rig.open("GET", "/");
        assertThat(early.clientEndedInput()).isFalse();
        assertThat(early.start()).isInstanceOf(Step.Forward.class);

        ProxyCall call = rig.sent("/");
        assertThat(call.clientEndedInput()).isFalse();
        assertThat(call.responded(204, Protocol.HTTP_1_1, fields())).isInstanceOf(Step.Relay.class);
    }

    @Test
    void withinTheResponseItHasLeftOnceTheServerIsSilent() throws Exception {
        rig.start(pool(""));
        ProxyCall call = rig.sent("/");
        call.responded(200, Protocol.HTTP_1_1, fields("Content-Length: 9"));
        call.deadlines().fromServer().waiting(true);

        assertThat(call.clientEndedInput()).isFalse();
        rig.pass(Duration.ofMillis(299));
        call.downloaded(1);
        rig.pass(Duration.ofMillis(299));
        assertThat(call.deadlines().expired()).isNull();
        rig.pass(Duration.ofMillis(1));
        assertThat(call.deadlines().expired()).isEqualTo(Failure.CLIENT_GONE);
    }

    @Test
    void underCancelItHasLeft() throws Exception {
        rig.start(pool("on-client-disconnect: cancel"));
        ProxyCall early = rig.open("GET", "/");
        early.clientEndedInput();
        assertThat(early.start()).isEqualTo(Step.Abort.ABORT);
        assertThat(rig.sent("/").clientEndedInput()).isTrue();
    }

    @Test
    void itKeepsNoPlaceInAQueue() throws Exception {
        rig.start(pool("limit: {policy: semaphore, max-concurrent: 1}"));
        rig.sent("/");
        ProxyCall early = rig.open("GET", "/");
        early.clientEndedInput();
        assertThat(early.start()).isEqualTo(Step.Abort.ABORT);
        assertThat(rig.limit().queued()).isZero();

        ProxyCall waiting = rig.open("GET", "/");
        assertThat(waiting.start()).isInstanceOf(Step.Wait.class);
        assertThat(waiting.clientEndedInput()).isTrue();
    }
}
