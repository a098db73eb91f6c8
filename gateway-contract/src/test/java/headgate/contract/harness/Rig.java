package headgate.contract.harness;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.EngineKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The clients, servers and file around a gateway. Each test runs once for each engine. Unless its settings say
 * otherwise, the gateway has one pool, {@code app}, in front of {@link #server}, and no timeout that a test could meet
 * by accident.
 */
@ParameterizedClass(name = "{0}")
@MethodSource("headgate.contract.harness.Rig#engines")
public abstract class Rig {
    protected static final String ONE_PERMIT = "pools.app.limit.max-concurrent: 1";

    @Parameter
    protected EngineKind engine;

    @TempDir
    protected Path folder;

    protected final int proxyPort = Ports.free();
    protected final int adminPort = Ports.free();
    protected final Admin admin = new Admin(adminPort);
    protected Server server;

    final List<Server> servers = new ArrayList<>();
    final List<Wire> clients = new CopyOnWriteArrayList<>();

    /** Both, unless {@code -Dengine=loom} or {@code -Dengine=reactive} picks one. */
    public static List<EngineKind> engines() {
        String only = System.getProperty("engine");
        return only == null ? List.of(EngineKind.values()) : List.of(EngineKind.valueOf(only.toUpperCase(Locale.ROOT)));
    }

    protected String engineName() {
        return engine.name().toLowerCase(Locale.ROOT);
    }

    @BeforeEach
    void startServer() {
        server = newServer();
    }

    @AfterEach
    void closeSockets() {
        clients.forEach(Wire::close);
        servers.forEach(Server::close);
        servers.forEach(each -> assertThat(each.complaints).isEmpty());
    }

    protected Server newServer() {
        return watch(new Server("http", UnaryOperator.identity()));
    }

    protected Server newTlsServer(UnaryOperator<Socket> tls) {
        return watch(new Server("https", tls));
    }

    private Server watch(Server started) {
        servers.add(started);
        return started;
    }

    /** The setting that makes these the servers of {@code app}. */
    protected static String serversAre(Server... members) {
        return Arrays.stream(members).map(Server::url).collect(Collectors.joining(", ", "pools.app.servers: [", "]"));
    }

    protected Path file() {
        return folder.resolve("headgate.yaml");
    }

    /** The usual file with these settings laid over it, each in the form {@code clients.max-body: 1KiB}. */
    protected String yaml(String... settings) {
        List<String> lines = new ArrayList<>(List.of(
                "engine: " + engineName(),
                "listen: 127.0.0.1:" + proxyPort,
                "admin: 127.0.0.1:" + adminPort,
                "clients.head-timeout: 5m",
                "clients.stall-timeout: 5m",
                "clients.idle-timeout: 5m",
                serversAre(server),
                "pools.app.timeouts.connect: 5m",
                "pools.app.timeouts.response: 5m",
                "pools.app.idle.timeout: 5m",
                "pools.app.eject.after-failures: 1000",
                "pools.app.limit.policy: semaphore",
                "pools.app.limit.max-concurrent: 1000",
                "pools.app.limit.queue.timeout: 5m"));
        lines.addAll(List.of(settings));
        return Settings.yaml(lines);
    }

    protected void save(String... settings) {
        replace(file(), yaml(settings));
    }

    /** Replaces a file in one step, so that nobody reads half of it. */
    protected static Path replace(Path file, String text) {
        try {
            Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".draft"), text);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected Wire connect() {
        return connect(UnaryOperator.identity());
    }

    protected Wire connect(UnaryOperator<Socket> tls) {
        return connect(new Socket(), tls);
    }

    /** A client whose kernel takes little of a response that it does not read. */
    protected Wire connectWithSmallWindow() {
        try {
            Socket tcp = new Socket();
            tcp.setReceiveBufferSize(2048);
            tcp.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            return connect(tcp, UnaryOperator.identity());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Wire connect(Socket tcp, UnaryOperator<Socket> layer) {
        Wire client = Wire.to(proxyPort, tcp, layer);
        clients.add(client);
        return client;
    }

    /** Sends these bytes on a new connection. */
    protected Wire send(String request) {
        return connect().send(request);
    }

    /** Sends a request on a new connection, and reads its response. */
    protected Message fetch(String request) {
        try (Wire client = connect()) {
            return client.fetch(request);
        }
    }

    /** One test for each input, all on the gateway that is running. */
    protected static Stream<DynamicTest> each(Consumer<String> test, String... inputs) {
        return DynamicTest.stream(Arrays.stream(inputs), Rig::name, input -> {
            try {
                test.accept(input);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With " + name(input) + ": " + e.getMessage(), e);
            }
        });
    }

    private static String name(String input) {
        String visible = input.replace("\r", "\\r").replace("\n", "\\n").replaceAll("[^ -~]", "?");
        return "'" + visible.substring(0, Math.min(visible.length(), 120)) + "'";
    }
}
