package headgate.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import headgate.reactive.boot.GatewayApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.reactive.DispatcherHandler;

/** Compiles examples/spring-filter apart from the gateway's classes, and runs it as docs/spring.md says. */
class ExampleProjectTest {
    private static final Path PROJECT = Path.of("..", "examples", "spring-filter");

    @Test
    void filterGuardsItsRoute(@TempDir Path folder) throws IOException, ConfigException {
        Path classes = folder.resolve("classes");
        Path source = PROJECT.resolve("src/main/java/com/example/RequireKeyGatewayFilterFactory.java");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
        Files.copy(PROJECT.resolve("application.yaml"), folder.resolve("application.yaml"));
        try (SpringRig rig = new SpringRig()) {
            String yaml = Files.readString(PROJECT.resolve("headgate.yaml"))
                    .replace("http://127.0.0.1:9000", rig.serverUrl());
            Path file = Files.writeString(
                    folder.resolve("headgate.yaml"), yaml + "listen: 127.0.0.1:0\nadmin: 127.0.0.1:0\n");
            rig.start(
                    new ConfigFile(file),
                    Map.of(GatewayApplication.FILTER_PATH, classes.toString(), "REPORTS_KEY", "sesame"));

            assertThat(rig.get("/reports/today").statusCode()).isEqualTo(403);
            assertThat(rig.get("/reports/today", "X-Key", "guess").statusCode()).isEqualTo(403);
            assertThat(rig.get("/reports/today", "X-Key", "sesame").body()).isEqualTo("/today null ");
            assertThat(rig.get("/other").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void pomNamesTheVersionsThatRun() throws IOException {
        String pom = Files.readString(PROJECT.resolve("pom.xml"));
        for (Class<?> library : List.of(GlobalFilter.class, DispatcherHandler.class)) {
            assertThat(pom).contains("<version>" + library.getPackage().getImplementationVersion() + "</version>");
        }
    }
}
