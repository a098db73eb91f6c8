package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.http.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BufferedCallTest {
    private static final String BUFFER = Rig.pool("buffer: {request: 1MiB, response: 1MiB}");
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void guardsComeBeforeAnyByteIsBuffered() throws ConfigException {
        rig.start(BUFFER + "routes: [{path: /admin, allow: 192.0.2.1}, {rate-limit: {rate: 1/h}}]");

        assertThat(Rig.reason(rig.open("POST", "/admin", CHUNKED).start())).isEqualTo("forbidden");
        assertThat(rig.open("POST", "/", CHUNKED).start()).isInstanceOf(Step.BufferBody.class);
        assertThat(Rig.reason(rig.open("POST", "/", CHUNKED).start())).isEqualTo("rate-limited");
        assertThat(rig.limit().inFlight()).isZero();
    }

    @Test
    void theLogCountsWhatWasReadOfABodyThatReachedNoServer() throws ConfigException {
        rig.start(BUFFER);
        try (ProxyCall call = rig.open("POST", "/", CHUNKED)) {
            call.start();
            call.buffered(700);
            call.failed(Failure.CLIENT_GONE);
        }

        assertThat(rig.lastEnded.requestBytes()).isEqualTo(700);
    }

    @Test
    void streamsAndLongerBodiesAreNotBuffered() throws ConfigException {
        rig.start(BUFFER);

        assertThat(rig.open("POST", "/", "Content-Length: 1048576").start()).isInstanceOf(Step.BufferBody.class);
        assertThat(rig.open("POST", "/", "Content-Length: 1048577").start()).isInstanceOf(Step.Forward.class);
        assertThat(rig.open("POST", "/", CHUNKED, "Content-Type: application/grpc")
                        .start())
                .as("gRPC's type, to a pool that cannot serve it")
                .isInstanceOf(Step.BufferBody.class);
        assertThat(relay("text/event-stream").pipe()).isNull();
        assertThat(relay("text/html").pipe()).isNotNull();
    }

    @Test
    void aFileWithoutTheseKeysHasNoPipes() throws ConfigException {
        rig.start(Rig.pool(""));

        assertThat(rig.open("POST", "/", CHUNKED).start()).isInstanceOf(Step.Forward.class);
        assertThat(relay("text/html").pipe()).isNull();
    }

    private Step.Relay relay(String type) {
        return (Step.Relay)
                rig.sent("/").responded(200, Protocol.HTTP_1_1, Rig.fields(CHUNKED, "Content-Type: " + type));
    }
}
