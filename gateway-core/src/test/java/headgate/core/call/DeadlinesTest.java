package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.pool;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeadlinesTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private ProxyCall call;
    private Deadlines deadlines;

    @BeforeEach
    void start() throws Exception {
        rig.start(pool("timeouts: {connect: 1s, response: 3s, stall: 5s}")
                + "clients: {stall-timeout: 8s, min-rate: 100}");
    }

    private void connecting(String method, String... lines) {
        call = rig.open(method, "/", lines);
        deadlines = call.deadlines();
        assertThat(call.start()).isInstanceOf(Step.Forward.class);
    }

    private void uploading() {
        connecting("POST", "Transfer-Encoding: chunked");
        call.connected(false);
    }

    private void responded(String... lines) {
        call.responded(200, Protocol.HTTP_1_1, fields(lines));
        deadlines.fromServer().waiting(true);
    }

    private void expiresAfter(Duration time, Failure failure) {
        assertThat(deadlines.nanosLeft()).isEqualTo(time.toNanos());
        rig.pass(time.minusNanos(1));
        assertThat(deadlines.expired()).isNull();
        rig.pass(Duration.ofNanos(1));
        assertThat(deadlines.expired()).isEqualTo(failure);
    }

    @Test
    void aSlowClientDoesNotHideTheStallOfAServerThatIsBuffered() {
        rig.reload(rig.yaml.replace("timeouts:", "buffer: {response: 1MiB}, timeouts:"));
        call = rig.sent("/");
        deadlines = call.deadlines();
        responded("Transfer-Encoding: chunked");
        deadlines.toClient().waiting(true);
        rig.pass(ofSeconds(3));
        deadlines.toClient().moved(1000);

        expiresAfter(ofSeconds(2), Failure.SERVER_TIMEOUT);
    }

    @Test
    void connectingIsTimed() {
        connecting("GET");
        expiresAfter(ofSeconds(1), Failure.CONNECT_TIMEOUT);
    }

    @Test
    void theResponseIsTimedFromWhenTheServerHasTakenTheRequest() {
        uploading();
        assertThat(deadlines.nanosLeft()).isEqualTo(Deadlines.NEVER);
        call.requestSent();
        deadlines.toServer().waiting(true);
        rig.pass(ofSeconds(4));
        assertThat(deadlines.expired()).isNull();
        deadlines.toServer().moved(10);
        deadlines.toServer().waiting(false);
        expiresAfter(ofSeconds(3), Failure.SERVER_TIMEOUT);
    }

    @Test
    void aServerThatStopsReadingStalls() {
        uploading();
        deadlines.toServer().waiting(true);
        rig.pass(ofSeconds(4));
        deadlines.toServer().moved(1);
        expiresAfter(ofSeconds(5), Failure.SERVER_TIMEOUT);
    }

    @Test
    void aSilentServerIsNotStalledWhileTheUploadMoves() {
        uploading();
        responded();
        deadlines.fromClient().waiting(true);
        for (int piece = 0; piece < 3; piece++) {
            rig.pass(ofSeconds(7));
            assertThat(deadlines.expired()).isNull();
            call.uploaded(800);
        }
        call.requestSent();
        expiresAfter(ofSeconds(5), Failure.SERVER_TIMEOUT);
    }

    @Test
    void aDrippingClientUsesUpItsTimeAndWaitsOnTheServerDoNotCount() {
        uploading();
        deadlines.fromClient().waiting(true);
        rig.pass(ofSeconds(6));
        call.uploaded(799);
        deadlines.fromClient().waiting(false);
        rig.pass(ofSeconds(60));
        deadlines.fromClient().waiting(true);
        expiresAfter(ofSeconds(2), Failure.CLIENT_TIMEOUT);
    }

    @Test
    void aServerIsNotBlamedWhileTheClientTakesNothing() {
        uploading();
        responded();
        deadlines.toServer().waiting(true);
        deadlines.toClient().waiting(true);
        expiresAfter(ofSeconds(8), Failure.CLIENT_TIMEOUT);
    }

    @Test
    void aStreamHasNoMinRateButItsClientMustTakeSomething() {
        uploading();
        call.requestSent();
        responded("Content-Type: text/event-stream");
        deadlines.toClient().waiting(true);
        for (int piece = 0; piece < 3; piece++) {
            rig.pass(ofSeconds(7));
            assertThat(deadlines.expired()).isNull();
            deadlines.toClient().moved(1);
        }
        expiresAfter(ofSeconds(8), Failure.CLIENT_TIMEOUT);
    }

    @Test
    void aTunnelEndsAfterSilenceBothWays() {
        connecting("GET", "Connection: Upgrade", "Upgrade: websocket");
        call.connected(false);
        call.requestSent();
        call.responded(101, Protocol.HTTP_1_1, fields("Connection: Upgrade", "Upgrade: websocket"));
        deadlines.fromServer().waiting(true);
        deadlines.fromClient().waiting(true);
        for (int piece = 0; piece < 3; piece++) {
            rig.pass(ofMillis(4900));
            assertThat(deadlines.expired()).isNull();
            call.uploaded(1);
        }
        expiresAfter(ofSeconds(5), Failure.SERVER_TIMEOUT);
    }

    @Test
    void waitingAgainWithoutProgressGainsNoTime() {
        uploading();
        call.requestSent();
        responded();
        rig.pass(ofSeconds(4));
        deadlines.fromServer().waiting(false);
        deadlines.fromServer().waiting(true);
        expiresAfter(ofSeconds(1), Failure.SERVER_TIMEOUT);
    }
}
