package headgate.core.call;

import static headgate.core.call.Rig.fields;
import static headgate.core.call.Rig.lines;
import static headgate.core.call.Rig.pool;
import static headgate.core.call.Rig.reason;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.http.Framing;
import headgate.core.http.GrpcStatus;
import headgate.core.http.Protocol;
import headgate.core.observe.GatewayStatus;
import headgate.core.upstream.FakeWire;
import headgate.core.upstream.Http2Connections;
import headgate.core.upstream.StreamLease;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decisions for calls to HTTP/2 servers, and for gRPC. */
class Http2CallTest {
    private static final String GRPC = "Content-Type: application/grpc+proto";

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<FakeWire> wires = new ArrayList<>();
    private final Http2Connections<FakeWire> connections =
            new Http2Connections<>(() -> rig.now, connection -> new FakeWire(connection, wires));
    private StreamLease<FakeWire> lease;

    private ProxyCall grpc(String... more) {
        List<String> all = new ArrayList<>(List.of("Host: shop.test", GRPC));
        all.addAll(List.of(more));
        return rig.open(new Rig.Head("POST", "/shop.Cart/Add", Protocol.HTTP_2, true, all));
    }

    private Step.Forward connect(ProxyCall call, Step step) {
        Step.Forward forward = (Step.Forward) step;
        lease = forward.lease(connections);
        if (!lease.ready().isDone()) {
            wires.getLast().accept(-1);
        }
        call.connected(lease.reused());
        return forward;
    }

    private ProxyCall sent(String... more) {
        ProxyCall call = grpc(more);
        connect(call, call.start());
        call.requestSent();
        return call;
    }

    private static List<String> text(List<ByteBuffer> pieces) {
        return pieces.stream().map(piece -> US_ASCII.decode(piece).toString()).toList();
    }

    @Test
    void theHeadHasNoFieldOfHttp1AndTheTimeThatIsLeft() throws Exception {
        rig.start(pool("protocol: http2"));
        ProxyCall call = rig.open("POST", "/", GRPC, "Transfer-Encoding: chunked", "Grpc-Timeout: 2S");
        Step.Forward forward = (Step.Forward) call.start();
        rig.pass(Duration.ofMillis(500));
        assertThat(forward.authority()).isEqualTo("shop.test");
        assertThat(lines(forward::writeFields))
                .contains("te: trailers", "grpc-timeout: 1500000u", "content-type: application/grpc+proto")
                .noneMatch(line -> line.matches("(?i)(host|connection|transfer-encoding):.*"));
    }

    @ParameterizedTest
    @CsvSource({"300m, 300", "1H, 3600000", "2000u, 2", "1x,", "m,", "-1S,", "99999999H,"})
    void aGrpcTimeoutEndsAWaitInTheQueueUnlessItIsMalformed(String timeout, Long millis) throws Exception {
        rig.start(pool("protocol: http2, limit: {policy: semaphore, max-concurrent: 1}"));
        sent();
        ProxyCall call = grpc("grpc-timeout: " + timeout);
        assertThat(call.start()).isInstanceOf(Step.Wait.class);
        assertThat(call.deadlines().nanosLeft()).isEqualTo(millis == null ? Deadlines.NEVER : millis * 1_000_000);
    }

    @Test
    void aGrpcCallIsNotBuffered() throws Exception {
        rig.start(pool("protocol: http2, buffer: {request: 1MiB}"));
        assertThat(grpc().start()).isInstanceOf(Step.Forward.class);
    }

    @Test
    void onlyARoutesOwnMaxBodyBoundsAGrpcCall() throws Exception {
        rig.start(pool("protocol: http2") + "clients: {max-body: 1KiB}\n"
                + "routes: [{path: /shop.Cart, headers: {X-Small: 'yes'}, max-body: 2KiB}, {path: /}]");
        ProxyCall unbounded = grpc();
        connect(unbounded, unbounded.start());
        ProxyCall bounded = grpc("X-Small: yes");
        connect(bounded, bounded.start());

        assertThat(unbounded.uploaded(2049)).isTrue();
        assertThat(bounded.uploaded(2048)).isTrue();
        assertThat(bounded.uploaded(1)).isFalse();
    }

    @Test
    void grpcsTypeFreesNoPermitEarlyInAnHttp1Pool() throws Exception {
        rig.start(pool("limit: {policy: semaphore, max-concurrent: 1}"));
        ProxyCall call = rig.open("POST", "/", GRPC, "grpc-timeout: 100m");
        call.start();
        call.connected(false);
        call.requestSent();
        rig.pass(Duration.ofMillis(100));

        assertThat(((Step.Reply) call.failed(Failure.DEADLINE_EXCEEDED)).keepsAttempt())
                .isTrue();
        assertThat(rig.limit().inFlight()).isOne();
    }

    @Test
    void theGatewaysOwnAnswersAreTrailersOnly() throws Exception {
        rig.start(
                pool("protocol: http2, limit: {policy: bulkhead, max-concurrent: 1}") + "routes: [{path: /shop.Cart}]");
        ProxyCall first = sent("grpc-timeout: 1S");
        Step.Reply refusal = (Step.Reply) grpc().start();
        assertThat(refusal.status()).isEqualTo(200);
        assertThat(refusal.body().remaining()).isZero();
        assertThat(lines(refusal::writeFields))
                .contains("Content-Type: application/grpc", "grpc-status: 14")
                .anyMatch(line -> line.startsWith("grpc-message: limit-reached"));
        assertThat(lines(((Step.Reply) rig.open("POST", "/other", GRPC).start())::writeFields))
                .contains("grpc-status: 12");

        rig.pass(Duration.ofSeconds(1));
        Step.Reply late = (Step.Reply) first.failed(Failure.STREAM_RESET);
        assertThat(lines(late::writeFields)).contains("grpc-status: 4");
        assertThat(rig.limit().inFlight()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "0, OK, true",
        "5, NOT_FOUND, true",
        "8, RESOURCE_EXHAUSTED, false",
        "14, UNAVAILABLE, false",
        "99, UNKNOWN, false"
    })
    void aCallIsJudgedByItsGrpcStatus(int code, GrpcStatus status, boolean serverIsWell) throws Exception {
        rig.start("pools: {app: {servers: [1, 2], protocol: http2}}");
        int atFirst = 0;
        for (int i = 0; i < 400; i++) {
            ProxyCall call = grpc();
            boolean first = connect(call, call.start())
                    .endpoint()
                    .equals(wires.getFirst().connection.endpoint());
            call.requestSent();
            String line = "grpc-status: " + (first ? code : 0);
            boolean inHead = i % 3 == 0;
            Step.Relay relay =
                    (Step.Relay) call.respondedHttp2(200, inHead ? fields(GRPC, line) : fields(GRPC), inHead);
            assertThat(relay.framing()).isEqualTo(inHead ? Framing.NONE : Framing.CHUNKED);
            if (!inHead) {
                call.trailers(fields(line));
            }
            call.finished();
            lease.close();
            atFirst += first ? 1 : 0;
            call.close();
            assertThat(rig.lastEnded.grpcStatus()).isEqualTo(first ? status : GrpcStatus.OK);
        }
        assertThat(atFirst > 120).as("%d calls of 400", atFirst).isEqualTo(serverIsWell);
    }

    @Test
    void aCallThatIsCutAfterItsHeadEndsInAStatus() throws Exception {
        rig.start(pool("protocol: http2"));
        ProxyCall call = sent();
        call.respondedHttp2(200, fields(GRPC), false);
        assertThat(call.failed(Failure.SERVER_CLOSED)).isEqualTo(Step.Abort.ABORT);
        assertThat(lines(call.abortTrailers()::forEach)).contains("grpc-status: 14");
    }

    @Test
    void cancellationIsForwarded() throws Exception {
        rig.start(pool("protocol: http2"));
        ProxyCall call = sent();
        assertThat(call.clientLeft()).isTrue();
        assertThat(call.failed(Failure.CLIENT_GONE)).isEqualTo(Step.Abort.ABORT);
        assertThat(call.abortTrailers()).isNull();
        call.close();
        assertThat(rig.lastEnded.grpcStatus()).isEqualTo(GrpcStatus.CANCELLED);
    }

    @Test
    void aStreamHasNoMaxBodyAndMayRestUntilTheStallTimeout() throws Exception {
        rig.start(pool("protocol: http2, timeouts: {stall: 2m}") + "clients: {max-body: 1KiB}");
        ProxyCall call = grpc();
        connect(call, call.start());
        assertThat(call.uploaded(ByteBuffer.allocate(5000))).isTrue();
        call.deadlines().fromClient().waiting(true);
        rig.pass(Duration.ofSeconds(119));
        assertThat(call.deadlines().expired()).isNull();
        rig.pass(Duration.ofSeconds(1));
        assertThat(call.deadlines().expired()).isEqualTo(Failure.CLIENT_TIMEOUT);
    }

    @Test
    void aPostThatWasNotProcessedIsSentAgainWithItsBodyAndIsNoRetry() throws Exception {
        rig.start(pool("protocol: http2, retry: {attempts: 1}"));
        ProxyCall call = grpc();
        assertThat(connect(call, call.start()).uploadedBefore()).isEmpty();
        call.uploaded(US_ASCII.encode("one"));
        for (int retired = 0; retired < 10; retired++) {
            wires.getLast().connection.goAway(7);
            lease.close();
            assertThat(text(connect(call, call.failed(Failure.NOT_PROCESSED)).uploadedBefore()))
                    .containsExactly("one");
        }
        assertThat(wires).hasSize(11);
        call.respondedHttp2(200, fields(GRPC), false);
        assertThat(rig.gateway.status().pools().getFirst().retries()).isZero();
    }

    @Test
    void aServerThatKeepsRefusingIsLeftForAnother() throws Exception {
        rig.start("pools: {app: {servers: [1, 2], protocol: http2}}");
        ProxyCall call = sent();
        for (int refused = 0; refused < 3; refused++) {
            connect(call, call.failed(Failure.ofReset(7)));
        }
        assertThat(wires).hasSize(1);
        connect(call, call.failed(Failure.ofReset(7)));
        assertThat(wires).hasSize(2);
        assertThat(reason(call.failed(Failure.ofReset(7)))).isEqualTo("stream-refused");
    }

    @Test
    void aBodyPastTheBoundIsNotSentAgainButAPieceInTransitIs() throws Exception {
        rig.start(pool("protocol: http2"));
        ProxyCall call = grpc();
        connect(call, call.start());
        Step next = call.failed(Failure.NOT_PROCESSED);
        call.uploaded(ByteBuffer.allocate(SentBody.MAX_BYTES + 1));
        assertThat(connect(call, next).uploadedBefore()).hasSize(1);
        call.uploaded(ByteBuffer.allocate(1));
        assertThat(reason(call.failed(Failure.NOT_PROCESSED))).isEqualTo("stream-refused");
    }

    @Test
    void aDeadConnectionCountsOnceTowardsEjection() throws Exception {
        rig.start(
                "pools: {app: {servers: [1, 2], protocol: http2, limit: {policy: none}, eject: {after-failures: 2}}}");
        for (boolean ejected : List.of(false, true)) {
            List<ProxyCall> calls = Stream.generate(() -> sent()).limit(10).toList();
            wires.forEach(wire -> wire.connection.closed(null));
            calls.forEach(call ->
                    assertThat(reason(call.failed(Failure.SERVER_CLOSED))).isEqualTo("server-closed"));
            assertThat(rig.gateway.status().pools().getFirst().servers().stream()
                            .anyMatch(GatewayStatus.Server::ejected))
                    .isEqualTo(ejected);
        }
    }

    @Test
    void aServerWithoutHttp2AndAWebSocketGetClearErrors() throws Exception {
        rig.start(pool("protocol: http2"));
        ProxyCall call = rig.open("GET", "/");
        Step.Forward forward = (Step.Forward) call.start();
        lease = forward.lease(connections);
        wires.getFirst().connection.opened(null);
        wires.getFirst().connection.closed(null);
        assertThat(reason(call.failed(forward.connectFailure(lease.ready().exceptionNow()))))
                .isEqualTo("wrong-protocol");
        assertThat(reason(rig.open("GET", "/", "Connection: Upgrade", "Upgrade: websocket")
                        .start()))
                .isEqualTo("websocket-unsupported");
    }
}
