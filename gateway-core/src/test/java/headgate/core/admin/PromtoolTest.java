package headgate.core.admin;

import static java.util.stream.Collectors.joining;

import headgate.core.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Runs under {@code -Ppromtool}, with Prometheus's promtool on the PATH. */
class PromtoolTest {
    @Test
    void acceptsTheMetrics(@TempDir Path directory) throws Exception {
        try (AdminRig rig = new AdminRig(directory, AdminRig.SHOP)) {
            rig.call("/items", 200);
            Tool.run(rig.send("GET /metrics").body(), "promtool", "check", "metrics")
                    .assertSucceeded();
        }
    }

    @Test
    void eachAlertFiresWhenItShouldAndOnlyThen() throws Exception {
        Tool.run("", "promtool", "test", "rules", "../deploy/prometheus/alerts-test.yaml")
                .assertSucceeded();
    }

    @Test
    void theGrafanaDashboardsQueriesParse(@TempDir Path directory) throws Exception {
        String rules =
                JsonMapper.shared().readTree(Path.of("../deploy/grafana/headgate.json")).findValues("expr").stream()
                        .map(query ->
                                "{record: panel, expr: " + query.toString().replace("$__rate_interval", "5m") + "}")
                        .collect(joining(", ", "groups: [{name: grafana, rules: [", "]}]"));
        Path file = Files.writeString(directory.resolve("rules.yaml"), rules);

        Tool.run("", "promtool", "check", "rules", "--lint=none", file.toString())
                .assertSucceeded();
    }
}
