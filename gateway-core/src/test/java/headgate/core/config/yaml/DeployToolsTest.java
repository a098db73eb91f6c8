package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.Tool;
import headgate.core.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Runs under {@code -Pdeploy}, with helm, kustomize and systemd-analyze on the PATH. */
class DeployToolsTest {
    private static final String CHART = "../deploy/helm/headgate";

    @Test
    void theChartPassesLintAndRendersAValidFile() throws Exception {
        Tool.run("", "helm", "lint", "--strict", CHART).assertSucceeded();

        List<JsonNode> objects = parse(render("{}"));

        assertThat(fileThatThePodRuns(objects).pools()).containsOnlyKeys("app");
        assertThat(objects).map(object -> object.get("kind").asString()).doesNotContain("PodMonitor");
    }

    @Test
    void theManualsValuesGiveTheirPoolsAndAPodMonitorThatCannotReload() throws Exception {
        String values = Pattern.compile("(?s)```yaml\n# values.yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/deployment.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        List<JsonNode> objects = parse(render(values + "secretName: mine\ndrain: {timeoutSeconds: 300}\n"));

        Config config = fileThatThePodRuns(objects);
        assertThat(config.pools()).containsOnlyKeys("shop");
        assertThat(config.adminToken().reveal()).isEqualTo("mine/admin-token");
        assertThat(config.metricsToken().reveal()).isEqualTo("mine/metrics-token");
        assertThat(secret(only(objects, "PodMonitor").at("/spec/podMetricsEndpoints/0/authorization/credentials")))
                .isEqualTo("mine/metrics-token");
    }

    @Test
    void theChartRefusesAKeyThatMustFitThePod() throws Exception {
        Tool helm = render("config: {listen: '0.0.0.0:80'}");

        assertThat(helm.status()).isNotZero();
        assertThat(helm.output()).contains("config.listen is set by the chart");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "fleet", "sidecar"})
    void aKustomizationRunsAValidFile(String name) throws Exception {
        List<JsonNode> objects = parse(Tool.run("", "kustomize", "build", "../deploy/kubernetes/" + name));

        assertThat(fileThatThePodRuns(objects).pools()).containsOnlyKeys("app");
    }

    @Test
    void systemdHasNothingToSayOfTheUnit(@TempDir Path folder) throws Exception {
        String unit = Files.readString(Path.of("../deploy/systemd/headgate.service"))
                .replace(
                        "/opt/headgate/bin/headgate",
                        "\"" + Path.of("../bin/headgate").toRealPath() + "\"");
        Path file = Files.writeString(folder.resolve("headgate.service"), unit);

        assertThat(Tool.run("", "systemd-analyze", "verify", file.toString()).assertSucceeded())
                .doesNotContain("headgate.service");
    }

    /**
     * Reads the mounted file as {@code headgate check} does, in the container's environment, and holds it to the pod.
     */
    private static Config fileThatThePodRuns(List<JsonNode> objects) throws Exception {
        JsonNode pod = objects.stream()
                .map(object -> object.at("/spec/template/spec"))
                .filter(spec -> spec.has("volumes"))
                .findFirst()
                .orElseThrow();
        JsonNode gateway = pod.at("/containers/0");
        JsonNode configMap = only(objects, "ConfigMap");
        Map<String, String> environment = new HashMap<>();
        gateway.get("env")
                .forEach(each ->
                        environment.put(each.get("name").asString(), secret(each.at("/valueFrom/secretKeyRef"))));

        Reading reading = ConfigFile.read(configMap.at("/data/headgate.yaml").asString(), environment);

        Config config = reading.config();
        assertThat(reading.warnings()).isEmpty();
        assertThat(gateway.get("image").asString()).endsWith("headgate:0.1.0");
        assertThat(pod.findValue("configMap").get("name")).isEqualTo(configMap.at("/metadata/name"));
        assertThat(gateway.findValues("containerPort"))
                .map(JsonNode::asInt)
                .containsExactly(config.listen().getPort(), config.admin().getPort());
        assertThat(config.drain().delay().plus(config.drain().timeout()).toSeconds())
                .isLessThan(pod.get("terminationGracePeriodSeconds").asLong());
        return config;
    }

    private static String secret(JsonNode reference) {
        return reference.get("name").asString() + "/" + reference.get("key").asString();
    }

    private static Tool render(String values) throws Exception {
        return Tool.run(values, "helm", "template", "edge", CHART, "--values", "-");
    }

    private static List<JsonNode> parse(Tool tool) {
        return new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(tool.assertSucceeded())
                .readAll();
    }

    private static JsonNode only(List<JsonNode> objects, String kind) {
        List<JsonNode> found = objects.stream()
                .filter(object -> object.get("kind").asString().equals(kind))
                .toList();
        assertThat(found).hasSize(1);
        return found.getFirst();
    }
}
