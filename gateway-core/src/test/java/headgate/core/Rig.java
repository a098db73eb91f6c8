package headgate.core;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigFile;
import headgate.core.config.ConfigSource;
import headgate.core.config.RouteConfig;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.limits.LimiterStatus;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A gateway on a fake clock with no sockets. After each test, nothing may be left out. */
final class Rig implements AfterEachCallback, Observers, Observers.Prepared, ConfigSource {
    Gateway gateway;
    String yaml;
    long now;

    /** "status reason complete" of each call that ended. */
    final List<String> ended = new ArrayList<>();

    private final List<ProxyCall> calls = new ArrayList<>();

    record Head(String method, String target, Protocol protocol, boolean streamContinues, List<String> lines)
            implements RequestHead {
        @Override
        public void forEach(FieldSink sink) {
            fields(lines.toArray(String[]::new)).forEach(sink);
        }
    }

    static String pool(String settings) {
        return "pools: {app: {servers: ['127.0.0.1:1'], " + settings + "}}\n";
    }

    static Fields fields(String... lines) {
        return sink -> {
            for (String line : lines) {
                int colon = line.indexOf(": ");
                sink.add(line.substring(0, colon), line.substring(colon + 2));
            }
        };
    }

    static List<String> lines(Consumer<FieldSink> writer) {
        List<String> lines = new ArrayList<>();
        writer.accept((name, value) -> lines.add(name + ": " + value));
        return lines;
    }

    static String reason(Step step) {
        assertThat(step).isInstanceOf(OwnAnswer.class);
        return ((OwnAnswer) step).reason().word();
    }

    void start(String text) throws ConfigException {
        yaml = text;
        gateway = new Gateway(
                this, load(), new Surroundings(this, () -> now, host -> List.of(InetAddress.ofLiteral(host)), null));
    }

    ReloadResult reload(String text) {
        yaml = text;
        return gateway.reload();
    }

    void pass(Duration time) {
        now += time.toNanos();
    }

    ClientConnection connect() {
        return gateway.accept(new InetSocketAddress(InetAddress.getLoopbackAddress(), 50000));
    }

    ProxyCall open(ClientConnection client, RequestHead head) {
        calls.add(gateway.open(client, head));
        return calls.getLast();
    }

    ProxyCall open(RequestHead head) {
        return open(connect(), head);
    }

    /** An HTTP/1.1 request with a Host. */
    ProxyCall open(String method, String target, String... lines) {
        return open(head(method, target, lines));
    }

    static Head head(String method, String target, String... lines) {
        List<String> all = new ArrayList<>(List.of("Host: shop.test"));
        all.addAll(List.of(lines));
        return new Head(method, target, Protocol.HTTP_1_1, false, all);
    }

    /** A GET that has been sent and has no answer yet. */
    ProxyCall sent(String target) {
        ProxyCall call = open("GET", target);
        assertThat(call.start()).isInstanceOf(Step.Forward.class);
        call.connected(false);
        call.requestSent();
        return call;
    }

    LimiterStatus limit() {
        return gateway.status().pools().getFirst().limit();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        calls.forEach(ProxyCall::close);
        GatewayStatus status = gateway.status();
        assertThat(status.calls()).isZero();
        assertThat(status.bufferedBytes()).isZero();
        for (GatewayStatus.Pool pool : status.pools()) {
            assertThat(pool.limit().inFlight() + pool.limit().queued()).isZero();
            assertThat(pool.servers()).allMatch(server -> server.inFlight() == 0);
        }
        assertThat(status.routes())
                .allMatch(route -> route.limit() == null
                        || route.limit().inFlight() + route.limit().queued() == 0);
    }

    @Override
    public Config load() throws ConfigException {
        return ConfigFile.parse(yaml);
    }

    @Override
    public Path file() {
        return null;
    }

    @Override
    public Prepared prepare(Config config) {
        return this;
    }

    @Override
    public CallObserver route(RouteConfig route) {
        return unrouted();
    }

    @Override
    public CallObserver unrouted() {
        return call -> ended.add(call.status() + " "
                + (call.reason() == null ? "-" : call.reason().word()) + " " + call.complete());
    }

    @Override
    public void apply() {}

    @Override
    public void discard() {}
}
