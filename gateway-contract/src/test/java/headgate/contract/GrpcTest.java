package headgate.contract;

import static headgate.contract.harness.GrpcPeer.key;
import static headgate.contract.harness.Http.digest;
import static headgate.contract.harness.Http.noise;
import static headgate.contract.harness.Http.request;
import static headgate.contract.harness.Waiting.eventually;
import static headgate.contract.harness.Waiting.standstill;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.contract.harness.Authority;
import headgate.contract.harness.GrpcClient;
import headgate.contract.harness.GrpcServer;
import headgate.contract.harness.Http2Contract;
import headgate.contract.harness.Ports;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** grpc-java's client and server on the two sides of the gateway. */
class GrpcTest extends Http2Contract {
    private GrpcServer service;
    private GrpcClient client;

    @BeforeEach
    void openPeers() {
        service = closedAfterwards(new GrpcServer());
        client = closedAfterwards(new GrpcClient(proxyPort, InsecureChannelCredentials.create()));
    }

    private void startGrpc(String... settings) {
        startBefore(List.of(service.url()), settings);
    }

    @Test
    void aUnaryCallKeepsItsMetadataAndIsCountedByItsStatus() {
        startGrpc("access-log: access.log");
        GrpcClient.Call call = client.unary(noise(3_000_000), "x-tenant: acme");
        GrpcServer.Call served = service.take();
        assertThat(served.head.get(key("x-tenant"))).isEqualTo("acme");
        assertThat(digest(served.receive())).isEqualTo(digest(noise(3_000_000)));
        served.sendHead("x-early: 1").send(noise(2_000_000)).finish(Status.OK, "x-late: 2");
        assertThat(digest(call.answer())).isEqualTo(digest(noise(2_000_000)));
        assertThat(call.head().get(key("x-early"))).isEqualTo("1");
        assertThat(call.trailers().get(key("x-late"))).isEqualTo("2");

        GrpcClient.Call missing = client.unary("");
        service.take().finish(Status.NOT_FOUND.withDescription("no cart \u263a"));
        assertThat(missing.awaitEnd(Code.NOT_FOUND).getDescription()).isEqualTo("no cart \u263a");
        assertThat(missing.head()).as("a head before the trailers").isNull();

        eventually(() -> assertThat(Files.readString(folder.resolve("access.log")))
                .contains("\"grpc_status\":0", "\"grpc_status\":5"));
        assertThat(admin.ask("GET", "/metrics").body())
                .containsPattern("headgate_grpc_requests_total\\{grpc_status=\"NOT_FOUND\".*} 1");
    }

    @Test
    void messagesPassBothWaysOneByOneAndPastMaxBody() {
        startGrpc("clients.max-body: 1KiB");
        GrpcClient.Call call = client.begin();
        GrpcServer.Call served = service.take();
        served.send("hello");
        assertThat(call.receive()).isEqualTo("hello");
        for (int turn = 0; turn < 20; turn++) {
            call.send(noise(100 + turn));
            served.send(served.receive());
            assertThat(call.receive()).isEqualTo(noise(100 + turn));
        }
        call.halfClose();
        served.awaitEnd(Code.OK);
        served.send("after the client's last").finish(Status.OK);
        assertThat(call.answer()).isEqualTo("after the client's last");
    }

    @Test
    void aServerMayEndACallWhileItsClientStillSends() {
        startGrpc();
        GrpcClient.Call call = client.begin().send("one");
        service.take().send("enough").finish(Status.ABORTED);
        assertThat(call.receive()).isEqualTo("enough");
        call.awaitEnd(Code.ABORTED);
    }

    @Test
    void aReceiverThatDoesNotReadStopsItsSenderAndNoOtherCall() {
        startGrpc();
        GrpcClient.Call call = client.begin();
        GrpcServer.Call served = service.take().sendHead();
        String message = noise(16_384);
        long ceiling = 4000;
        long down = sendUntilStopped(served::isReady, () -> served.send(message), ceiling);
        long up = sendUntilStopped(call::isReady, () -> call.send(message), ceiling);
        assertThat(List.of(down, up)).allMatch(messages -> messages < ceiling);

        service.echo("");
        assertThat(client.unary(message).answer()).isEqualTo(message);
        for (long i = 0; i < down; i++) {
            assertThat(call.receive()).isEqualTo(message);
        }
        for (long i = 0; i < up; i++) {
            assertThat(served.receive()).isEqualTo(message);
        }
        served.finish(Status.OK);
        call.awaitEnd(Code.OK);
    }

    private static long sendUntilStopped(BooleanSupplier ready, Runnable send, long ceiling) {
        AtomicLong sent = new AtomicLong();
        return standstill(
                () -> {
                    while (ready.getAsBoolean() && sent.get() <= ceiling) {
                        send.run();
                        sent.incrementAndGet();
                    }
                    return sent.get();
                },
                ceiling);
    }

    @Test
    void cancellationReachesTheServerBeforeAndAfterItsHead() {
        startGrpc();
        GrpcClient.Call unanswered = client.unary("");
        GrpcServer.Call served = service.take();
        served.receive();
        served.awaitEnd(Code.OK);
        unanswered.cancel();
        served.awaitCancel();

        GrpcClient.Call answered = client.begin();
        served = service.take().send("first");
        answered.receive();
        answered.cancel();
        served.awaitCancel();
    }

    @Test
    void theServerGetsTheDeadlineAndTheGatewayKeepsIt() {
        startGrpc(ONE_PERMIT);
        GrpcClient.Call holder = client.begin("shop.Cart/Add", CallOptions.DEFAULT.withDeadlineAfter(10, MINUTES));
        GrpcServer.Call served = service.take();
        assertThat(served.deadline.timeRemaining(MILLISECONDS)).isBetween(300_000L, 600_000L);

        // grpc-java would end the call by its own timer, so this client is a plain one.
        var late = fetch(request(
                "POST", "/shop.Cart/Add", "Content-Type: application/grpc", "grpc-timeout: 50m", "Content-Length: 0"));
        assertThat(late.head().value("grpc-status")).isEqualTo("4");
        served.finish(Status.OK);
        holder.awaitEnd(Code.OK);
    }

    @Test
    void theGatewaysOwnAnswersAreStatuses() {
        startGrpc(ONE_PERMIT, "pools.app.limit.queue.size: 0", "routes: [{path: /shop.Cart}]");
        GrpcClient.Call holder = client.begin();
        service.take().send("first");
        holder.receive();
        assertThat(client.unary("").awaitEnd(Code.UNAVAILABLE).getDescription()).startsWith("limit-reached");
        assertThat(client.begin("shop.Other/Get", CallOptions.DEFAULT)
                        .awaitEnd(Code.UNIMPLEMENTED)
                        .getDescription())
                .startsWith("no-route");

        service.close();
        assertThat(holder.awaitEnd(Code.UNAVAILABLE).getDescription()).startsWith("server-closed");
        reload("pools.app.protocol: http2", "pools.app.servers: [127.0.0.1:" + Ports.free() + "]");
        assertThat(client.unary("").awaitEnd(Code.UNAVAILABLE).getDescription()).startsWith("connect-failed");
    }

    @Test
    void prioritiesAndTenantsOrderTheQueue() {
        startGrpc(
                "pools.app.limit.max-concurrent: 2",
                "pools.app.limit.fair-by: {header: X-Tenant}",
                "routes: [{path: /shop.Pay, priority: high}, {path: /}]");
        client.begin("x-tenant: greedy");
        GrpcServer.Call held = service.take();
        client.begin("x-tenant: greedy");
        GrpcServer.Call served = service.take();
        client.begin("x-tenant: greedy");
        awaitQueued(1);
        client.begin("x-tenant: modest");
        awaitQueued(2);
        client.begin("shop.Pay/Charge", CallOptions.DEFAULT, "x-tenant: payer");
        awaitQueued(3);
        for (String tenant : List.of("payer", "modest", "greedy")) {
            served.finish(Status.OK);
            served = service.take();
            assertThat(served.head.get(key("x-tenant"))).isEqualTo(tenant);
        }
        served.finish(Status.OK);
        held.finish(Status.OK);
    }

    @ParameterizedTest
    @CsvSource({"RESOURCE_EXHAUSTED, true", "UNAVAILABLE, true", "NOT_FOUND, false"})
    void onlyPushBackCapsTheLimit(Code pastThreeCalls, boolean caps) {
        startGrpc("pools.app.limit.policy: gradient", "pools.app.limit.max-concurrent: 8");
        boolean capped = false;
        for (int round = 0; round < 20 && !capped; round++) {
            fillTheLimit(pastThreeCalls);
            capped = limit().gradient().reason().contains("refuses calls");
        }
        assertThat(capped).isEqualTo(caps);
    }

    /** The service answers the first three calls well. */
    private void fillTheLimit(Code pastThreeCalls) {
        List<Runnable> answers = new ArrayList<>();
        while (answers.size() < limit().limit()) {
            Code code = answers.size() < 3 ? Code.OK : pastThreeCalls;
            GrpcClient.Call call = client.unary("");
            GrpcServer.Call served = service.take();
            answers.add(() -> {
                served.finish(code.toStatus());
                call.awaitEnd(code);
            });
        }
        answers.forEach(Runnable::run);
        awaitInFlight(0);
    }

    private String[] grpcPool(String setting) {
        return new String[] {"pools.app.protocol: http2", "pools.app.servers: [" + service.url() + "]", setting};
    }

    @Test
    void aBusyStreamCountsAndAnIdleOneGivesItsPermitUp() {
        startGrpc(ONE_PERMIT, "pools.app.limit.hold-streams: auto");
        GrpcClient.Call stream = client.unary("");
        GrpcServer.Call served = service.take();
        eventually(() -> {
            served.send("tick");
            stream.receive();
            assertThat(limit().streaming()).isEqualTo(1);
        });
        assertThat(limit().inFlight()).isEqualTo(1);

        service.echo("");
        assertThat(client.unary("past the idle stream").answer()).isEqualTo("past the idle stream");
        assertThat(limit().parked()).isEqualTo(1);
        served.finish(Status.OK);
        stream.awaitEnd(Code.OK);
    }

    @Test
    void aDrainLetsAStreamFinish() throws Exception {
        startGrpc();
        GrpcClient.Call call = client.begin();
        GrpcServer.Call served = service.take().send("before");
        assertThat(call.receive()).isEqualTo("before");
        var drained = beginDrain();
        awaitClosedPort();
        call.send("during");
        served.send(served.receive()).finish(Status.OK);
        assertThat(call.answer()).isEqualTo("during");
        drained.get(1, MINUTES);
    }

    @Test
    void aPoolLeftAtHttp1FailsCallsWithAStatus() {
        start("pools.app.servers: [" + service.url() + "]");
        assertThat(client.unary("").awaitEnd(Code.UNAVAILABLE).getDescription()).startsWith("bad-response");
    }

    @Test
    void theExampleFileServesTwoServers() throws Exception {
        GrpcServer other = closedAfterwards(new GrpcServer()).echo("b");
        service.echo("a");
        String example = Files.readString(Path.of("../examples/grpc.yaml"))
                .replace("http://127.0.0.1:50051", service.url())
                .replace("http://127.0.0.1:50052", other.url());
        startFrom(replace(
                file(),
                "engine: %s\nlisten: 127.0.0.1:%d\nadmin: 127.0.0.1:%d\n%s"
                        .formatted(engineName(), proxyPort, adminPort, example)));
        Set<String> answers = new HashSet<>();
        eventually(() -> {
            answers.add(client.begin("shop.Checkout/Pay", CallOptions.DEFAULT, "x-tenant: acme")
                    .send("!")
                    .halfClose()
                    .answer());
            assertThat(answers).containsOnly("a!", "b!");
        });
        assertThat(admin.ask("GET", "/metrics").body())
                .containsPattern("headgate_grpc_requests_total\\{grpc_status=\"OK\".*route=\"/shop.Checkout\"} [1-9]");
    }

    @Test
    void oneChannelSpreadsOverServersThatBoundTheirStreamsAndRetireTheirConnections() {
        List<String> urls = Stream.of("a", "b")
                .map(name -> closedAfterwards(new GrpcServer(NettyServerBuilder.forAddress(GrpcServer.anyPort())
                                .maxConcurrentCallsPerConnection(3)
                                .maxConnectionAge(1000, MILLISECONDS)))
                        .echo(name)
                        .url())
                .toList();
        startBefore(urls, "pools.app.balance: round-robin");
        long end = System.nanoTime() + MILLISECONDS.toNanos(1500);
        do {
            List<GrpcClient.Call> calls =
                    IntStream.range(0, 20).mapToObj(_ -> client.unary("!")).toList();
            assertThat(calls.stream().map(GrpcClient.Call::answer)).containsOnly("a!", "b!");
        } while (System.nanoTime() < end);
    }

    @Test
    void theStandardHealthServiceTakesAServerOutAndBringsItBack() {
        service.health.setStatus("shop.Cart", ServingStatus.NOT_SERVING);
        startGrpc("pools.app.health: {grpc: shop.Cart, every: 50ms}");
        awaitHealthy(false);
        assertThat(client.unary("").awaitEnd(Code.UNAVAILABLE).getDescription()).startsWith("no-healthy-server");
        service.health.setStatus("shop.Cart", ServingStatus.SERVING);
        awaitHealthy(true);

        reload(grpcPool("pools.app.health: {grpc: shop.Unknown, every: 50ms}"));
        awaitHealthy(false);
        reload(grpcPool("pools.app.health: {grpc: '', every: 50ms}"));
        awaitHealthy(true);
    }

    private void awaitHealthy(boolean healthy) {
        eventually(() -> assertThat(pool().servers().getFirst().healthy()).isEqualTo(healthy));
    }

    @Test
    void bothSidesMayUseTls() throws Exception {
        Authority authority = new Authority("Own CA");
        X509Bundle identity = authority.issue("both");
        var ca = replace(folder.resolve("ca.pem"), authority.pem()).toFile();
        var cert = replace(folder.resolve("own.crt"), identity.getCertificatePathPEM())
                .toFile();
        var key =
                replace(folder.resolve("own.key"), identity.getPrivateKeyPEM()).toFile();
        service = closedAfterwards(new GrpcServer(
                NettyServerBuilder.forAddress(GrpcServer.anyPort(), TlsServerCredentials.create(cert, key))));
        service.echo("secure ").health.setStatus("", ServingStatus.NOT_SERVING);
        startBefore(
                List.of(service.url().replace("http:", "https:")),
                "tls: {cert: own.crt, key: own.key}",
                "pools.app.tls.ca: ca.pem",
                "pools.app.health: {grpc: '', every: 200ms}");
        awaitHealthy(false);
        service.health.setStatus("", ServingStatus.SERVING);
        awaitHealthy(true);
        client = closedAfterwards(new GrpcClient(
                proxyPort, TlsChannelCredentials.newBuilder().trustManager(ca).build()));
        assertThat(client.unary("call").answer()).isEqualTo("secure call");
    }
}
