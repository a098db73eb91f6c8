package headgate.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.ConfigSource;
import headgate.core.config.yaml.ConfigFile;
import headgate.core.gateway.Dependencies;
import headgate.core.gateway.Gateway;
import headgate.core.gateway.ReloadResult;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.core.observe.CallObserver;
import headgate.core.observe.CallRecord;
import headgate.core.observe.GatewayStatus;
import headgate.core.observe.Observers;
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
public final class Rig implements AfterEachCallback, Observers, Observers.Prepared, ConfigSource {
    public Gateway gateway;
    public String yaml;
    public long now;

    /** Of every name that ends in .test. */
    public List<String> addresses = List.of();

    /** "status reason complete" of each call that ended. */
    public final List<String> ended = new ArrayList<>();

    public CallRecord lastEnded;

    private final List<ProxyCall> calls = new ArrayList<>();
    private final List<ClientConnection> clients = new ArrayList<>();

    public record Head(String method, String target, Protocol protocol, boolean streamContinues, List<String> lines)
            implements RequestHead {
        @Override
        public void forEach(FieldSink sink) {
            fields(lines.toArray(String[]::new)).forEach(sink);
        }
    }

    public static String pool(String settings) {
        return "pools: {app: {servers: ['127.0.0.1:1'], " + settings + "}}\n";
    }

    public static Fields fields(String... lines) {
        return sink -> {
            for (String line : lines) {
                int colon = line.indexOf(": ");
                sink.add(line.substring(0, colon), line.substring(colon + 2));
            }
        };
    }

    public static List<String> lines(Consumer<FieldSink> writer) {
        List<String> lines = new ArrayList<>();
        writer.accept((name, value) -> lines.add(name + ": " + value));
        return lines;
    }

    public static String reason(Step step) {
        assertThat(step).isInstanceOf(Step.Reply.class);
        return ((Step.Reply) step).reason().word();
    }

    public void start(String text) throws ConfigException {
        yaml = text;
        gateway = new Gateway(this, load(), new Dependencies(this, () -> now, this::lookUp, null));
    }

    private List<InetAddress> lookUp(String host) {
        return (host.endsWith(".test") ? addresses : List.of(host))
                .stream().map(InetAddress::ofLiteral).toList();
    }

    public ReloadResult reload(String text) {
        yaml = text;
        return gateway.reload();
    }

    public void pass(Duration time) {
        now += time.toNanos();
    }

    public ClientConnection connect() {
        ClientConnection client =
                gateway.listeners().getFirst().accept(new InetSocketAddress(InetAddress.getLoopbackAddress(), 50000));
        if (client != null) {
            clients.add(client);
        }
        return client;
    }

    public ProxyCall open(ClientConnection client, RequestHead head) {
        clients.add(client);
        calls.add(gateway.open(client, head));
        return calls.getLast();
    }

    public ProxyCall open(RequestHead head) {
        return open(connect(), head);
    }

    /** An HTTP/1.1 request with a Host. */
    public ProxyCall open(String method, String target, String... lines) {
        return open(head(method, target, lines));
    }

    public static Head head(String method, String target, String... lines) {
        List<String> all = new ArrayList<>(List.of("Host: shop.test"));
        all.addAll(List.of(lines));
        return new Head(method, target, Protocol.HTTP_1_1, false, all);
    }

    /** A GET that has been sent and has no answer yet. */
    public ProxyCall sent(String target) {
        ProxyCall call = open("GET", target);
        assertThat(call.start()).isInstanceOf(Step.Forward.class);
        call.connected(false);
        call.requestSent();
        return call;
    }

    public LimiterStatus limit() {
        return gateway.status().pools().getFirst().limit();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        calls.forEach(ProxyCall::close);
        clients.forEach(ClientConnection::close);
        GatewayStatus status = gateway.status();
        assertThat(status.calls()).isZero();
        assertThat(status.bufferedBytes()).isZero();
        assertThat(status.memory().held()).isZero();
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
    public CallObserver route(String route, String pool) {
        return unrouted();
    }

    @Override
    public CallObserver unrouted() {
        return call -> {
            lastEnded = call;
            ended.add(call.status() + " "
                    + (call.reason() == null ? "-" : call.reason().word()) + " " + call.complete());
        };
    }

    @Override
    public void apply() {}

    @Override
    public void discard() {}
}
