package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private AdminRig rig;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        rig = new AdminRig(directory, AdminRig.SHOP);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private String scrape() throws Exception {
        return rig.send("GET /metrics").body();
    }

    @Test
    void callsAreCountedUnderTheirRoute() throws Exception {
        rig.call("/items", 200);
        rig.call("/items/7", 404);
        rig.call("/nowhere", 200);
        assertThat(scrape().lines())
                .contains(
                        "headgate_requests_total{code=\"2xx\",pool=\"shop\",route=\"items\"} 1.0",
                        "headgate_requests_total{code=\"4xx\",pool=\"shop\",route=\"items\"} 1.0",
                        "headgate_refusals_total{pool=\"\",reason=\"no-route\",route=\"\"} 1.0",
                        "headgate_refusals_total{pool=\"shop\",reason=\"limit-reached\",route=\"items\"} 0.0",
                        "headgate_server_latency_seconds_count{pool=\"shop\",route=\"items\"} 2",
                        "headgate_queue_wait_seconds_bucket{pool=\"shop\",route=\"items\",le=\"0.001\"} 2",
                        "headgate_limit{pool=\"shop\",route=\"\"} 2.0",
                        "headgate_limit_admitted_total{pool=\"shop\",route=\"\"} 2.0",
                        "headgate_server_healthy{pool=\"shop\",server=\"http://127.0.0.1:9000\"} 1.0")
                .allMatch(line -> line.matches("(# (HELP|TYPE) )?headgate_.*"));
    }

    @Test
    void aReloadKeepsARoutesCountsAndForgetsARemovedRoute() throws Exception {
        rig.call("/items", 200);
        rig.call("/reports", 200);
        rig.save(AdminRig.SHOP.replaceFirst(".*reports.*\n", ""));
        rig.send("POST /reload");
        rig.call("/items", 200);
        assertThat(scrape())
                .contains("headgate_requests_total{code=\"2xx\",pool=\"shop\",route=\"items\"} 2.0")
                .doesNotContain("reports");
    }

    @Test
    void aRoutesNameStaysOneLabel() throws Exception {
        rig.save(AdminRig.SHOP.replace("name: items", "name: 'a\"} 1 \\'"));
        assertThat(rig.send("POST /reload").status()).isEqualTo(200);
        assertThat(scrape()).contains("abandoned_total{pool=\"shop\",route=\"a\\\"} 1 \\\\\"} 0.0");
    }

    @Test
    void withManyRoutesOnlyThoseInUseHaveRefusalsAndHistograms() throws Exception {
        rig.save(AdminRig.SHOP
                + IntStream.range(0, 600)
                        .mapToObj("  - {name: r%d, path: /%<d, pool: shop}\n"::formatted)
                        .collect(joining()));
        assertThat(rig.send("POST /reload").status()).isEqualTo(200);
        rig.call("/7", 200);
        assertThat(scrape().lines().filter(line -> line.contains("route=\"r7\"") || line.contains("route=\"r8\"")))
                .contains(
                        "headgate_server_latency_seconds_count{pool=\"shop\",route=\"r7\"} 1",
                        "headgate_requests_total{code=\"2xx\",pool=\"shop\",route=\"r8\"} 0.0")
                .noneMatch(line -> line.contains("refusals") || line.matches(".*seconds.*r8.*"));
    }

    @Test
    void aScraperThatTakesGzipGetsIt() throws Exception {
        URLConnection scraper =
                URI.create("http://" + rig.authority() + "/metrics").toURL().openConnection();
        scraper.setRequestProperty("Accept-Encoding", "br, gzip");
        try (InputStream text = new GZIPInputStream(scraper.getInputStream())) {
            assertThat(scraper.getContentEncoding()).isEqualTo("gzip");
            assertThat(text).asString(UTF_8).contains("headgate_limit{pool=\"shop\",route=\"\"} 2.0");
        }
    }
}
