package headgate.contract.harness;

import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import headgate.cli.Engines;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.gateway.ReloadResult;
import headgate.core.observe.GatewayStatus;
import headgate.core.process.RunningGateway;
import headgate.limits.LimiterStatus;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;

/** Tests of a gateway in this JVM. After each, the gateway must be left holding nothing. */
public abstract class Contract extends Rig {
    protected RunningGateway running;

    /** Starts the gateway with these {@linkplain #yaml settings}. */
    protected void start(String... settings) {
        save(settings);
        startFrom(file());
    }

    protected void startFrom(Path file) {
        try {
            ConfigSource source = new ConfigFile(file);
            running = RunningGateway.start(source, source.load(), Engines.load(engine));
        } catch (IOException | ConfigException e) {
            throw new AssertionError(e);
        }
    }

    /** Puts these settings in force, in place of the earlier ones. */
    protected void reload(String... settings) {
        save(settings);
        assertThat(running.gateway().reload()).isInstanceOf(ReloadResult.Applied.class);
    }

    /** Returns once the gateway is draining. The result completes when it has ended. */
    protected CompletableFuture<Void> beginDrain() {
        CompletableFuture<Void> drained = CompletableFuture.runAsync(running::drain, Waiting::spawn);
        eventually(() -> assertThat(status().draining()).isTrue());
        return drained;
    }

    protected void awaitClosedPort() {
        eventually(() -> assertThatThrownBy(() -> connect().close()).hasCauseInstanceOf(ConnectException.class));
    }

    protected GatewayStatus status() {
        return running.gateway().status();
    }

    protected GatewayStatus.Pool pool() {
        return status().pools().stream()
                .filter(pool -> pool.name().equals("app"))
                .findFirst()
                .orElseThrow();
    }

    protected LimiterStatus limit() {
        return pool().limit();
    }

    protected GatewayStatus.Server stateOf(Server member) {
        return pool().servers().stream()
                .filter(each -> each.url().equals(member.url()))
                .findFirst()
                .orElseThrow();
    }

    protected void awaitNoCalls() {
        eventually(() -> assertNoCalls(status()));
    }

    protected void awaitInFlight(int permits) {
        eventually(() -> assertThat(limit().inFlight()).as("permits out").isEqualTo(permits));
    }

    protected void awaitQueued(int waiters) {
        eventually(() -> assertThat(limit().queued()).as("waiters").isEqualTo(waiters));
    }

    protected void awaitIdleConnections(Server member, int count) {
        eventually(() -> assertThat(stateOf(member).idleConnections())
                .as("idle connections")
                .isEqualTo(count));
    }

    /** Sends a request, and waits until it has joined the pool's queue. */
    protected Wire enqueue(String request) {
        int before = limit().queued();
        Wire client = send(request);
        awaitQueued(before + 1);
        return client;
    }

    /** Has a request answered, and gives it as the server saw it. */
    protected Message forwarded(String request) {
        try (Wire client = connect().sendInBackground(request)) {
            Message seen = server.take().ok("seen").request();
            client.response().assertOk("seen");
            assertThat(seen.whole()).isTrue();
            return seen;
        }
    }

    /** Has the server answer a GET with these bytes, and gives the response as the client saw it. */
    protected Message relayed(String response) {
        try (Wire client = send(Http.get("/"))) {
            Exchange exchange = server.take();
            Waiting.spawn(() -> Wire.untilCut(() -> exchange.finish(response)));
            return client.response();
        }
    }

    /** Calls must end by themselves, before their clients hang up. */
    @AfterEach
    void nothingIsLeft() {
        if (running == null) {
            return;
        }
        try (RunningGateway _ = running) {
            awaitNoCalls();
            clients.forEach(Wire::close);
            servers.forEach(Server::leaveExchanges);
            eventually(() -> assertNoConnections(status()));
        }
    }

    @AfterAll
    static void noBufferIsLost() {
        BufferLeaks.assertNone();
    }

    private static void assertNoCalls(GatewayStatus status) {
        assertThat(status.calls()).as("calls left").isZero();
        assertThat(status.bufferedBytes()).as("buffered bytes left").isZero();
        assertThat(status.spilledBytes()).as("spilled bytes left").isZero();
        Stream.concat(
                        status.pools().stream().map(GatewayStatus.Pool::limit),
                        status.routes().stream().map(GatewayStatus.Route::limit))
                .filter(Objects::nonNull)
                .forEach(limit -> {
                    assertThat(limit.inFlight()).as("permits left").isZero();
                    assertThat(limit.queued()).as("waiters left").isZero();
                });
        assertThat(serversIn(status).mapToInt(GatewayStatus.Server::inFlight))
                .as("requests left at each server")
                .containsOnly(0);
    }

    private void assertNoConnections(GatewayStatus status) {
        assertThat(status.clientConnections()).as("client connections left").isZero();
        assertThat(status.memory().held()).as("memory left").isZero();
        assertThat(servers.stream().mapToInt(Server::openConnections).sum())
                .as("connections that servers hold, against those that the gateway keeps idle")
                .isLessThanOrEqualTo(serversIn(status)
                        .mapToInt(GatewayStatus.Server::idleConnections)
                        .sum());
    }

    private static Stream<GatewayStatus.Server> serversIn(GatewayStatus status) {
        return status.pools().stream().flatMap(pool -> pool.servers().stream());
    }
}
