package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a call takes a permit, and each way that it comes back. */
class AdmissionTest {
    private static final String ONE_PERMIT = "limit: {policy: semaphore, max-concurrent: 1}";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void permitReturnsWhenTheServerFinishesThoughTheClientHasNot() throws Exception {
        rig.start(pool(ONE_PERMIT));
        ProxyCall call = rig.sent("/");
        call.responded(200, Protocol.HTTP_1_1, fields("Content-Length: 5"));
        assertThat(rig.limit().inFlight()).isOne();
        assertThat(call.mayReadAhead()).isTrue();
        call.serverFinished();
        assertThat(rig.limit().inFlight()).isZero();
        call.finished();
        call.close();
        call.close();
        assertThat(rig.ended).containsExactly("200 - true");
    }

    @ParameterizedTest
    @CsvSource({"text/plain", "text/event-stream"})
    void aGradientThatTakesOverADrowningServiceStartsFromItsLastCalmLevel(String type) throws Exception {
        rig.start(pool("limit: {policy: none}"));
        answerTogether(3, 20, type, Duration.ofMillis(50));
        answerTogether(40, 1, type, Duration.ofMillis(900));
        rig.reload(pool("limit: {policy: gradient}"));
        assertThat(rig.limit().limit()).isEqualTo(3);
    }

    private void answerTogether(int count, int rounds, String type, Duration work) {
        for (int round = 0; round < rounds; round++) {
            List<ProxyCall> calls =
                    Stream.generate(() -> rig.sent("/")).limit(count).toList();
            calls.forEach(call -> call.responded(
                    200, Protocol.HTTP_1_1, fields("Content-Type: " + type, "Transfer-Encoding: chunked")));
            rig.pass(work);
            for (ProxyCall call : calls) {
                call.serverFinished();
                call.finished();
                call.close();
            }
        }
    }

    @Test
    void smallBodyIsReadBeforeAdmissionUntilTheBufferIsSpent() throws Exception {
        rig.start(pool("limit: {policy: none}") + "clients: {max-buffered: 100KiB}");
        ProxyCall first = rig.open("POST", "/", "Content-Length: 65536");
        assertThat(first.start()).isEqualTo(new Step.ReadBody(65536));
        assertThat(rig.limit().inFlight()).isZero();
        assertThat(rig.open("POST", "/", "Content-Length: 65536").start()).isInstanceOf(Step.Forward.class);
        assertThat(rig.open("POST", "/", "Content-Length: 5", "Expect: 100-continue")
                        .start())
                .isInstanceOf(Step.Forward.class);
        assertThat(first.bodyRead()).isInstanceOf(Step.Forward.class);
    }

    @Test
    void clientThatLeavesWhileQueuedIsNeverForwarded() throws Exception {
        rig.start(pool(ONE_PERMIT));
        ProxyCall holder = rig.sent("/");
        ProxyCall waiter = rig.open("GET", "/");
        assertThat(waiter.start()).isInstanceOf(Step.Wait.class);
        holder.close();
        assertThat(waiter.clientLeft()).isTrue();
        assertThat(waiter.decided()).isEqualTo(Step.Abort.ABORT);
        assertThat(rig.limit().inFlight()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"hold, false", "cancel, true"})
    void clientThatLeavesAfterSendingAbortsOnlyWithCancel(String mode, boolean aborts) throws Exception {
        rig.start(pool(ONE_PERMIT + ", on-client-disconnect: " + mode));
        ProxyCall call = rig.sent("/");
        assertThat(call.clientLeft()).isEqualTo(aborts);
        assertThat(rig.limit().inFlight()).isOne();
        Step step = aborts ? call.failed(Failure.CLIENT_GONE) : call.responded(200, Protocol.HTTP_1_1, fields());
        assertThat(step).isEqualTo(Step.Abort.ABORT);
        assertThat(rig.limit().inFlight()).isZero();
    }

    @Test
    void clientThatLeavesWithinEitherBodyAlwaysAborts() throws Exception {
        rig.start(pool("on-client-disconnect: hold"));
        ProxyCall uploading = rig.open("PUT", "/", "Transfer-Encoding: chunked");
        uploading.start();
        uploading.connected(false);
        ProxyCall downloading = rig.sent("/");
        downloading.responded(200, Protocol.HTTP_1_1, fields());
        assertThat(uploading.clientLeft()).isTrue();
        assertThat(downloading.clientLeft()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 1"})
    void eventStreamFreesItsPermitAtTheHeadUnlessHeld(boolean hold, int inFlight) throws Exception {
        rig.start(pool("limit: {hold-streams: " + hold + "}"));
        rig.sent("/").responded(200, Protocol.HTTP_1_1, fields("Content-Type: Text/Event-Stream; charset=utf-8"));
        assertThat(rig.limit().inFlight()).isEqualTo(inFlight);
    }

    @Test
    void routePermitReturnsWhenThePoolRefuses() throws Exception {
        rig.start(pool("limit: {policy: bulkhead, max-concurrent: 1}")
                + "routes: [{path: /, pool: app, limit: {policy: bulkhead, max-concurrent: 5}}]");
        rig.sent("/");
        assertThat(reason(rig.open("GET", "/").start())).isEqualTo("limit-reached");
        assertThat(rig.gateway.status().routes().getFirst().limit().inFlight()).isOne();
    }

    @Test
    void twoQueuesTogetherTakeNoLongerThanTheLongerTimeout() throws Exception {
        rig.start(pool("limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 3s}}") + """
                routes:
                  - {path: /a, pool: app, limit: {policy: semaphore, max-concurrent: 1, queue: {timeout: 2s}}}
                  - {path: /, pool: app}
                """);
        ProxyCall holder = rig.sent("/a");
        rig.open("GET", "/other").start();
        ProxyCall waiter = rig.open("GET", "/a");
        waiter.start();
        rig.pass(Duration.ofMillis(1800));
        holder.close();
        Step.Wait second = (Step.Wait) waiter.decided();
        assertThat(second.ticket().nanosLeft())
                .isEqualTo(Duration.ofMillis(1200).toNanos());
        second.ticket().expire();
        assertThat(reason(waiter.decided())).isEqualTo("queue-timeout");
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.0/8, low, false", "127.0.0.0/8, critical, true", "192.0.2.0/24, low, true"})
    void trustedHeaderLowersPriorityAndNeverRaisesIt(String trusted, String asked, boolean keepsItsTurn)
            throws Exception {
        rig.start(pool(ONE_PERMIT) + "priority-header: X-Priority\ntrusted-proxies: [" + trusted + "]");
        ProxyCall holder = rig.sent("/");
        Step.Wait first =
                (Step.Wait) rig.open("GET", "/", "X-Priority: " + asked).start();
        rig.open("GET", "/", "X-Priority: critical").start();
        holder.close();
        assertThat(first.ticket().decision() != null).isEqualTo(keepsItsTurn);
    }

    @Test
    void bodyPastTheLimitIsRefusedWhetherDeclaredOrStreamed() throws Exception {
        rig.start(pool(ONE_PERMIT) + "clients: {max-body: 1KiB}");
        Step declared = rig.open("PUT", "/", "Content-Length: 1025").start();
        assertThat(reason(declared)).isEqualTo("body-too-large");
        assertThat(((Step.Reply) declared).closesClient()).isTrue();
        ProxyCall streamed = rig.open("PUT", "/", "Transfer-Encoding: chunked");
        streamed.start();
        assertThat(streamed.uploaded(1024)).isTrue();
        assertThat(streamed.uploaded(1)).isFalse();
    }

    @Test
    void connectionPastTheLimitIsToldSo() throws Exception {
        rig.start(pool(ONE_PERMIT) + "clients: {max-connections: 1}");
        ClientConnection first = rig.connect();
        assertThat(reason(rig.open("GET", "/").start())).isEqualTo("too-many-connections");
        first.close();
        assertThat(rig.open("GET", "/").start()).isInstanceOf(Step.Forward.class);
    }

    @Test
    void drainTellsClientsToCloseAndThenRefuses() throws Exception {
        rig.start(pool("limit: {policy: none}"));
        rig.gateway.traffic().enter(Traffic.Stage.WARNING);
        Step.Relay relay = (Step.Relay) rig.sent("/").responded(204, Protocol.HTTP_1_1, fields());
        assertThat(Rig.lines(relay::writeFields)).contains("Connection: close");
        rig.gateway.traffic().enter(Traffic.Stage.REFUSING);
        assertThat(reason(rig.open("GET", "/").start())).isEqualTo("draining");
    }
}
