package headgate.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import headgate.core.config.Config;
import headgate.core.config.ConfigException;
import headgate.core.config.yaml.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What cannot work is refused at the start and by {@code check}, with the reason. */
class SpringMistakesTest {
    private static final String ROUTES = "spring.cloud.gateway.server.webflux.routes:\n";

    @TempDir
    Path folder;

    @Test
    void settingsThatWouldBeIgnored() {
        assertThat(errorsOf("""
                server.port: 8080
                logging.file.name: gateway.log
                spring.cloud.gateway.routes: [{id: old}]
                """ + ROUTES
                        + "- {id: a, uri: 'headgate://pools', predicates: [Path=/a], filter: [SetStatus=403]}"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("application.yaml: line 1: server.port", "`listen`"),
                        error -> assertThat(error).contains("line 2: logging.file.name"),
                        error -> assertThat(error).contains("line 3", "under spring.cloud.gateway.server.webflux"),
                        error -> assertThat(error).contains("line 5", "filter[0]: a route has no such key"));
    }

    @Test
    void routesThatNothingServes() {
        assertThat(errorsOf(ROUTES + """
                - {id: a, uri: 'ws://127.0.0.1:1', predicates: [Path=/a]}
                - {id: b, uri: 'lb://shop', predicates: [Path=/b]}
                - {id: c, uri: 'headgate://app', predicates: [Path=/c]}
                - {id: d, uri: 'headgte://pools', predicates: [Path=/d]}
                - {id: e, uri: 'headgate://pools', predicates: [Path=/e], metadata: {response-timeout: 200}}
                """))
                .satisfiesExactly(
                        error -> assertThat(error).contains("route a: a ws:// route needs Reactor Netty's server"),
                        error -> assertThat(error).contains("route b: an lb:// route"),
                        error -> assertThat(error).contains("route c: the only headgate address"),
                        error -> assertThat(error).contains("route d: no filter serves headgte://pools"),
                        error -> assertThat(error).contains("route e: timeouts in metadata"));
    }

    @Test
    void unknownFilter() {
        assertThat(errorsOf(
                        ROUTES + "- {id: a, uri: 'headgate://pools', predicates: [Path=/a], filters: [StripPrefx=1]}"))
                .singleElement()
                .asString()
                .contains("StripPrefx")
                .doesNotContain("bean");
    }

    @Test
    void brokenYaml() {
        assertThat(errorsOf("a: [1\nb: 2")).singleElement().asString().contains("application.yaml", "line 2");
    }

    private List<String> errorsOf(String yaml) {
        try (SpringRig rig = new SpringRig()) {
            Files.writeString(folder.resolve("application.yaml"), yaml);
            ConfigFile file = rig.file(folder, "spring-config: application.yaml");
            Config config = file.load();
            return assertThrows(ConfigException.class, () -> new ReactiveEngine().check(config))
                    .errors();
        } catch (IOException | ConfigException e) {
            throw new AssertionError(e);
        }
    }
}
