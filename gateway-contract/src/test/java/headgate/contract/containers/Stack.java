package headgate.contract.containers;

import static headgate.contract.harness.Waiting.PATIENCE;

import headgate.core.config.EngineKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.output.Slf4jLogConsumer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.images.builder.Transferable;

/**
 * Containers on one network. They come from public images, unless {@code $HEADGATE_BASE_IMAGE} names one image with
 * java, nginx and redis-server on its PATH.
 */
final class Stack implements AutoCloseable {
    static final int PORT = 8080;
    static final int ADMIN_PORT = 9901;
    static final String TOKEN = "token-of-the-container-tests";

    private static final String FILE = "/etc/headgate/headgate.yaml";
    private static final String STAND_IN = System.getenv("HEADGATE_BASE_IMAGE");
    private static final Duration START = PATIENCE.multipliedBy(2);
    private static final ImageFromDockerfile IMAGE = image();

    private final Network network = Network.newNetwork();
    private final Deque<GenericContainer<?>> containers = new ArrayDeque<>();

    private static ImageFromDockerfile image() {
        Path root = Path.of(System.getProperty("headgate.root"));
        String archive = "cli/target/headgate-" + System.getProperty("headgate.version") + ".tar.gz";
        ImageFromDockerfile image = new ImageFromDockerfile()
                .withFileFromPath("Dockerfile", root.resolve("Dockerfile"))
                .withFileFromPath(".dockerignore", root.resolve(".dockerignore"))
                .withFileFromPath(archive, root.resolve(archive));
        return STAND_IN == null ? image : image.withBuildArg("BASE_IMAGE", STAND_IN);
    }

    /** The project's image, not yet started. */
    GenericContainer<?> gateway(String name) {
        return join(new GenericContainer<>(IMAGE), name)
                .withEnv("HEADGATE_TOKEN", TOKEN)
                .withExposedPorts(PORT, ADMIN_PORT)
                .withLogConsumer(new Slf4jLogConsumer(LoggerFactory.getLogger(Stack.class)).withPrefix(name))
                .waitingFor(Wait.forHttp("/readyz").forPort(ADMIN_PORT).withStartupTimeout(START));
    }

    /** Runs the image's default command on a file with these lines. */
    GenericContainer<?> startGateway(EngineKind engine, String lines) {
        return started(gateway(name(engine)).withCopyToContainer(file(engine, lines), FILE));
    }

    static void save(GenericContainer<?> gateway, EngineKind engine, String lines) {
        gateway.copyFileToContainer(file(engine, lines), FILE);
    }

    /** It answers with its name, takes a second or so for {@code /slow}, and counts its requests at {@code /busy}. */
    GenericContainer<?> startNginx(String name, String... otherNames) {
        String conf = """
                daemon off; master_process off; user root; pid /tmp/nginx.pid; error_log stderr;
                events {}
                http {
                  access_log off;
                  server {
                    listen %d;
                    location / { return 200 "%s"; }
                    location /slow { limit_rate 2000; return 200 "%s"; }
                    location /busy { stub_status; }
                  }
                }
                """.formatted(PORT, name, "x".repeat(3000));
        return started(join(publicImage("nginx:1.28-alpine"), name)
                .withNetworkAliases(otherNames)
                .withCopyToContainer(Transferable.of(conf), "/etc/test-nginx.conf")
                .withCommand("nginx", "-c", "/etc/test-nginx.conf")
                .withExposedPorts(PORT)
                .waitingFor(Wait.forHttp("/").withStartupTimeout(START)));
    }

    GenericContainer<?> startRedis(String name) {
        return started(join(publicImage("redis:7.4-alpine"), name)
                .withCommand("redis-server", "--save", "", "--protected-mode", "no")
                .waitingFor(
                        Wait.forLogMessage(".*Ready to accept connections.*", 1).withStartupTimeout(START)));
    }

    static String name(EngineKind engine) {
        return engine.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        containers.forEach(GenericContainer::stop);
        network.close();
    }

    private static Transferable file(EngineKind engine, String lines) {
        return Transferable.of("""
                engine: %s
                listen: 0.0.0.0:%d
                admin: 0.0.0.0:%d
                admin-token: ${HEADGATE_TOKEN}
                """.formatted(name(engine), PORT, ADMIN_PORT) + lines);
    }

    private static GenericContainer<?> publicImage(String name) {
        return new GenericContainer<>(Objects.requireNonNullElse(STAND_IN, name));
    }

    private GenericContainer<?> join(GenericContainer<?> container, String name) {
        containers.push(container);
        return container.withNetwork(network).withNetworkAliases(name);
    }

    private static GenericContainer<?> started(GenericContainer<?> container) {
        container.start();
        return container;
    }
}
