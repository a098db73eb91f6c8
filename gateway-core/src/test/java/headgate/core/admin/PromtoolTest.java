package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs under {@code -Ppromtool}, with Prometheus's promtool on the PATH. */
class PromtoolTest {
    @Test
    void acceptsTheMetrics(@TempDir Path directory) throws Exception {
        try (AdminRig rig = new AdminRig(directory, AdminRig.SHOP)) {
            rig.call("/items", 200);
            assertAccepts(rig.send("GET /metrics").body(), "promtool", "check", "metrics");
        }
    }

    @Test
    void acceptsTheAlerts() throws Exception {
        assertAccepts("", "promtool", "check", "rules", "../deploy/prometheus/alerts.yaml");
    }

    private static void assertAccepts(String input, String... command) throws Exception {
        Process promtool = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = promtool.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        assertThat(promtool.waitFor()).as(output).isZero();
    }
}
