package headgate.contract.containers;

import static headgate.contract.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.EngineKind;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.testcontainers.containers.GenericContainer;

/** The image that the Dockerfile builds, in front of nginx. */
@Isolated
class ImageIT {
    private static final String POOL = """
            pools:
              app:
                servers: [%s]
                balance: round-robin
                timeouts: {connect: 3s}
                health: {path: /, every: 1s}
                limit: {queue: {timeout: 1m}}
            """;

    @AutoClose
    private final Stack stack = new Stack();

    @ParameterizedTest
    @EnumSource
    void noRequestFailsWhileAServerIsStoppedAndAnotherAdded(EngineKind engine) {
        GenericContainer<?> first = stack.startNginx("first");
        stack.startNginx("second");
        GenericContainer<?> gateway = stack.startGateway(engine, POOL.formatted("first:8080, second:8080"));
        assertThat(Load.status(gateway).path("engine").asString()).isEqualTo(Stack.name(engine));

        try (Load load = new Load(gateway, "/", 4)) {
            eventually(() -> assertThat(load.bodies).contains("first", "second"));

            first.getDockerClient().stopContainerCmd(first.getContainerId()).exec();
            eventually(() -> assertThat(Load.status(gateway)
                            .requiredAt("/pools/app/servers/0/healthy")
                            .asBoolean())
                    .isFalse());

            stack.startNginx("third", "web");
            Stack.save(gateway, engine, POOL.formatted("second:8080, dns+http://web:8080"));
            eventually(() -> assertThat(load.bodies).contains("third"));

            stack.startNginx("fourth", "web");
            eventually(() -> assertThat(load.bodies).contains("fourth"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void runsUnprivilegedOnAReadOnlyRootAndStopsCleanly(EngineKind engine) throws IOException, InterruptedException {
        stack.startNginx("web");
        GenericContainer<?> gateway = stack.gateway("gateway")
                .withCommand(
                        "run",
                        "--engine=" + Stack.name(engine),
                        "--listen=0.0.0.0:8080",
                        "--admin=0.0.0.0:9901",
                        "--to=web:8080")
                .withTmpFs(Map.of("/tmp", "rw,mode=1777"))
                .withCreateContainerCmdModifier(
                        command -> command.getHostConfig().withReadonlyRootfs(true));
        gateway.start();
        assertThat(Load.get(gateway, Stack.PORT, "/")).isEqualTo("web");
        assertThat(gateway.execInContainer("cat", "/proc/1/status").getStdout())
                .containsPattern("Name:\\s+java")
                .containsPattern("Uid:\\s+10001\\s");

        gateway.getDockerClient()
                .stopContainerCmd(gateway.getContainerId())
                .withTimeout(60)
                .exec();
        assertThat(gateway.getCurrentContainerInfo().getState().getExitCodeLong())
                .isZero();
    }
}
