package headgate.core.admin;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.admin.AdminRig.Response;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
    private static final String TOKEN = "sesame-ouvre-toi-1234";

    private AdminRig rig;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        rig = new AdminRig(directory, AdminRig.SHOP);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private void useToken(String token) throws Exception {
        rig.save("admin-token: " + token + "\n" + AdminRig.SHOP);
        rig.running.gateway().reload();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /", "GET /status", "GET /history?pool=shop", "GET /metrics", "POST /reload"})
    void allButTheProbesNeedTheToken(String request) throws Exception {
        useToken(TOKEN);
        Response refused = rig.send(request);
        assertThat(refused.head()).contains(" 401 ", "www-authenticate: bearer");
        assertThat(refused.body()).doesNotContain("127.0.0.1:9000", "shop", TOKEN);
        for (String wrong : new String[] {"Bearer", "Bearer s", "Bearer " + TOKEN + "x", "Basic " + TOKEN, TOKEN}) {
            assertThat(rig.send(request, "Authorization: " + wrong).status()).isEqualTo(401);
        }
        Response allowed = rig.send(request, "Host: gateway.test", "authorization: bearer " + TOKEN);
        assertThat(allowed.status()).isEqualTo(200);
        assertThat(allowed.body()).doesNotContain("ouvre");
    }

    @Test
    void theMetricsTokenOpensTheMetricsAlone() throws Exception {
        useToken(TOKEN + "\nmetrics-token: for-the-scraper");
        String scraper = "Authorization: Bearer for-the-scraper";
        assertThat(rig.send("GET /metrics", scraper).status()).isEqualTo(200);
        assertThat(rig.send("GET /metrics", "Authorization: Bearer " + TOKEN).status())
                .isEqualTo(200);
        assertThat(rig.send("GET /metrics").status()).isEqualTo(401);
        for (String request : new String[] {"POST /reload", "GET /status", "GET /history?pool=shop", "GET /"}) {
            assertThat(rig.send(request, scraper).status()).as(request).isEqualTo(401);
        }
        assertThat(rig.send("GET /status", "Authorization: Bearer " + TOKEN).body())
                .contains("metrics-token: added")
                .doesNotContain("scraper");
    }

    @Test
    void theTokenFollowsAReload() throws Exception {
        useToken(TOKEN);
        useToken("another-token-5678");
        assertThat(rig.send("GET /status", "Authorization: Bearer " + TOKEN).status())
                .isEqualTo(401);
        assertThat(rig.send("GET /status", "Authorization: Bearer another-token-5678")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void thePageThatAsksForTheTokenComesWithThe401() throws Exception {
        useToken(TOKEN);
        Response page = rig.send("GET /");
        assertThat(page.head()).contains("text/html", "content-security-policy: default-src 'none'");
        assertThat(page.body()).contains("id=\"login\"", "uPlot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /healthz", "GET /readyz"})
    void probesAnswerUnderAnyHostWithNoToken(String probe) throws Exception {
        assertThat(rig.send(probe, "Host: pod.test").status()).isEqualTo(200);
        useToken(TOKEN);
        assertThat(rig.send(probe, "Host: pod.test").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Origin: http://other.test",
                "Origin: null",
                "Origin: http://127.0.0.1:1",
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Site: same-site",
                "Host: rebound.test",
                "Host: localhost.rebound.test",
                "Host: notlocalhost",
                "Host: 127.0.0.1.rebound.test:9901"
            })
    void aPageElsewhereCanNeitherReadNorReload(String field) throws Exception {
        assertThat(rig.send("GET /status", field).head()).contains(" 403 ").doesNotContain("access-control");
        assertThat(rig.send("POST /reload", field, "Sec-Fetch-Mode: navigate").status())
                .isEqualTo(403);
        assertThat(rig.running.gateway().status().lastReload()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"localhost:9901", "LOCALHOST", "gateway.localhost:80", "[::1]:9901", "127.0.0.1"})
    void ourOwnPageMayDoBoth(String host) throws Exception {
        assertThat(rig.send("POST /reload", "Host: " + host, "Origin: http://" + host)
                        .status())
                .isEqualTo(200);
        assertThat(rig.send("GET /status", "Host: " + host, "Sec-Fetch-Site: same-origin")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aLinkFromElsewhereOpensTheDashboard() throws Exception {
        assertThat(rig.send("GET /", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate")
                        .status())
                .isEqualTo(200);
    }
}
