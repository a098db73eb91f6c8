package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.reason;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest {
    private static final String THREE = "pools: {app: {servers: ['127.0.0.1:1', '127.0.0.1:2', '127.0.0.1:3']}}";

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({
        "POST, 100000, false, CONNECT_FAILED,  retried",
        "POST, 100000, false, CONNECT_TIMEOUT, retried",
        "GET,  0,      true,  SERVER_CLOSED,   retried",
        "PUT,  10,     true,  SERVER_CLOSED,   retried",
        "PUT,  100000, true,  SERVER_CLOSED,   server-closed",
        "POST, 10,     true,  SERVER_CLOSED,   server-closed",
        "GET,  0,      true,  SERVER_TIMEOUT,  response-timeout",
        "GET,  0,      true,  BAD_RESPONSE,    bad-response",
        "GET,  0,      false, OUT_OF_SOCKETS,  too-many-connections",
    })
    void retriesOnlyWhereSafe(String method, int length, boolean connected, Failure failure, String outcome)
            throws Exception {
        rig.start(THREE);
        ProxyCall call = rig.open(method, "/", "Content-Length: " + length);
        Step step = call.start();
        Step.Forward first = (Step.Forward) (step instanceof Step.ReadBody ? call.bodyRead() : step);
        if (connected) {
            call.connected(false);
        }
        Step next = call.failed(failure);
        if (outcome.equals("retried")) {
            assertThat(((Step.Forward) next).endpoint().address())
                    .isNotEqualTo(first.endpoint().address());
            assertThat(rig.limit().admitted()).isOne();
            assertThat(reason(call.failed(Failure.CONNECT_FAILED))).isEqualTo("connect-failed");
        } else {
            assertThat(reason(next)).isEqualTo(outcome);
        }
    }

    @Test
    void staleConnectionIsReplacedOnceEvenWithRetriesOff() throws Exception {
        rig.start(Rig.pool("retry: {attempts: 1}"));
        ProxyCall call = rig.open("GET", "/");
        call.start();
        call.connected(true);
        assertThat(((Step.Forward) call.failed(Failure.SERVER_CLOSED)).needsNewConnection())
                .isTrue();
        call.connected(false);
        assertThat(reason(call.failed(Failure.SERVER_CLOSED))).isEqualTo("server-closed");
    }

    @Test
    void nothingIsRetriedForAClientThatLeft() throws Exception {
        rig.start(THREE);
        ProxyCall call = rig.sent("/");
        call.clientLeft();
        assertThat(call.failed(Failure.SERVER_CLOSED)).isEqualTo(Step.Abort.ABORT);
    }

    @Test
    void failureWithinTheBodyCutsTheClientOff() throws Exception {
        rig.start(THREE);
        ProxyCall call = rig.sent("/");
        call.responded(200, Protocol.HTTP_1_1, fields("Transfer-Encoding: chunked"));
        assertThat(call.failed(Failure.SERVER_CLOSED)).isEqualTo(Step.Abort.ABORT);
        call.close();
        assertThat(rig.ended).containsExactly("200 server-closed false");
    }
}
