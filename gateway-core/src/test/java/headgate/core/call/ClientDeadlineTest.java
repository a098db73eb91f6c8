package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.lines;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.http.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientDeadlineTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private void start(String settings) throws ConfigException {
        rig.start(pool("limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 9s}}, " + settings)
                + "deadline-header: X-Timeout-Ms");
    }

    private ProxyCall expiredAtTheServer() {
        ProxyCall call = rig.open("GET", "/", "x-timeout-ms: 300");
        call.start();
        call.connected(false);
        call.requestSent();
        rig.pass(ofMillis(300));
        assertThat(call.deadlines().expired()).isEqualTo(Failure.DEADLINE_EXCEEDED);
        return call;
    }

    @Test
    void theServerIsToldWhatIsLeft() throws Exception {
        start("");
        ProxyCall first = rig.sent("/");
        ProxyCall second = rig.open("GET", "/", "X-Timeout-Ms: 5000");
        second.start();
        rig.pass(ofMillis(1200));
        first.close();
        assertThat(lines(((Step.Forward) second.decided())::writeFields)).containsOnlyOnce("X-Timeout-Ms: 3800");
    }

    @Test
    void aPermitThatComesTooLateIsGivenBack() throws Exception {
        start("");
        ProxyCall first = rig.sent("/");
        ProxyCall second = rig.open("GET", "/", "X-Timeout-Ms: 300");
        second.start();
        assertThat(second.deadlines().nanosLeft()).isEqualTo(ofMillis(300).toNanos());
        rig.pass(ofMillis(300));
        first.close();
        assertThat(reason(second.decided())).isEqualTo("deadline-exceeded");
        assertThat(rig.limit().inFlight()).isZero();
        assertThat(rig.limit().refused()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "-5", "1.5", "10ms", "99999999999999999999"})
    void aMalformedValueIsIgnored(String value) throws Exception {
        start("");
        ProxyCall call = rig.open("GET", "/", "X-Timeout-Ms: " + value);
        assertThat(lines(((Step.Forward) call.start())::writeFields)).contains("X-Timeout-Ms: " + value);
        call.connected(false);
        assertThat(call.deadlines().nanosLeft()).isEqualTo(Deadlines.NEVER);
    }

    @Test
    void theServerKeepsItsPermitUntilItAnswers() throws Exception {
        start("");
        ProxyCall call = expiredAtTheServer();
        Step.Reply reply = (Step.Reply) call.failed(Failure.DEADLINE_EXCEEDED);
        assertThat(reply.status()).isEqualTo(504);
        assertThat(reply.keepsAttempt()).isTrue();
        assertThat(rig.limit().inFlight()).isOne();
        assertThat(call.deadlines().nanosLeft()).isEqualTo(ofMillis(29_700).toNanos());
        assertThat(call.responded(200, Protocol.HTTP_1_1, fields())).isEqualTo(Step.Done.DONE);
        assertThat(rig.limit().inFlight()).isZero();
        call.close();
        assertThat(rig.ended).containsExactly("504 deadline-exceeded true");
    }

    @Test
    void underCancelThePermitReturnsAtOnce() throws Exception {
        start("on-client-disconnect: cancel");
        Step.Reply reply = (Step.Reply) expiredAtTheServer().failed(Failure.DEADLINE_EXCEEDED);
        assertThat(reply.keepsAttempt()).isFalse();
        assertThat(rig.limit().inFlight()).isZero();
    }

    @Test
    void shortDeadlinesEjectNoServer() throws Exception {
        rig.start("""
                deadline-header: X-Timeout-Ms
                pools: {app: {servers: ['127.0.0.1:1', '127.0.0.1:2'], on-client-disconnect: cancel}}
                """);
        for (int each = 0; each < 40; each++) {
            expiredAtTheServer().failed(Failure.DEADLINE_EXCEEDED);
        }
        assertThat(rig.gateway.status().pools().getFirst().servers()).noneMatch(server -> server.ejected());
    }
}
