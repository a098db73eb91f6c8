package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each gateway's file under {@code deploy/}, against the manifest that runs it. */
class DeployExamplesTest {
    private static final Path DEPLOY = Path.of("../deploy");
    private static final Pattern GRACE = Pattern.compile("(?:terminationGracePeriodSeconds|stop_grace_period): (\\d+)");

    @ParameterizedTest
    @CsvSource({
        "compose/config, compose/compose.yaml",
        "kubernetes/shared, kubernetes/shared/gateway.yaml",
        "kubernetes/fleet, kubernetes/shared/gateway.yaml",
        "kubernetes/sidecar, kubernetes/sidecar/app.yaml"
    })
    void isValidOpensTheManifestsPortsAndDrainsInTime(String folder, String manifestFile) throws Exception {
        String manifest = Files.readString(DEPLOY.resolve(manifestFile));
        if (folder.startsWith("kubernetes")) {
            manifest += Files.readString(DEPLOY.resolve("helm/headgate/pod/pod.yaml"));
        }
        String file = Files.readString(DEPLOY.resolve(folder).resolve("headgate.yaml"));

        Reading reading = ConfigFile.read(file, Map.of("HEADGATE_TOKEN", "a-token-of-some-length"));

        Config config = reading.config();
        assertThat(reading.warnings()).isEmpty();
        assertThat(config.listen().getAddress().isAnyLocalAddress()).isTrue();
        assertThat(config.admin().getAddress().isAnyLocalAddress()).isTrue();
        assertThat(manifest)
                .contains("HEADGATE_TOKEN")
                .containsPattern(": ?" + config.listen().getPort() + "[\"}]")
                .containsPattern(": ?" + config.admin().getPort() + "[\"}]");
        Matcher grace = GRACE.matcher(manifest);
        assertThat(grace.find()).isTrue();
        assertThat(config.drain().delay().plus(config.drain().timeout()))
                .isLessThan(Duration.ofSeconds(Long.parseLong(grace.group(1))));
    }
}
