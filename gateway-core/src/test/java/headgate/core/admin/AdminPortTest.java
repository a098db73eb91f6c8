package headgate.core.admin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import headgate.core.admin.AdminRig.Response;
import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.http.Reason;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminPortTest {
    private AdminRig rig;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        rig = new AdminRig(directory, AdminRig.SHOP);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void statusCountsEachCallOnceByHowItEnded() throws Exception {
        rig.call("/items", 200);
        rig.call("/items", 500);
        rig.call("/reports", 200);
        rig.call("/nowhere", 200);
        try (ProxyCall first = rig.open("/items");
                ProxyCall second = rig.open("/items")) {
            first.start();
            second.start();
            rig.call("/items", 200);
            assertThat(rig.send("GET /status").body())
                    .contains(
                            "\"limit\":{\"policy\":\"bulkhead\",\"limit\":2,\"in_flight\":2,\"queued\":0,\"streaming\":0,\"parked\":0,"
                                    + "\"mode\":\"enforce\",\"admitted\":5,\"refused\":1,\"would_refuse\":0")
                    .contains("{\"url\":\"http://127.0.0.1:9000\",\"healthy\":true,\"ejected\":false,\"in_flight\":2");
        }
        assertThat(rig.send("GET /status").body())
                .contains("\"retries\":0,\"served\":2,\"server_errors\":1,\"abandoned\":2,"
                        + "\"refusals\":{\"limit-reached\":1}")
                .contains("\"reports\":{\"pool\":\"shop\",\"priority\":\"low\",\"limit\":{\"policy\":\"gradient\"")
                .contains("\"gradient\":{\"phase\":")
                .contains("\"items\":{\"pool\":\"shop\",\"priority\":\"normal\",\"limit\":null,\"served\":1,")
                .endsWith("\"refusals\":{\"no-route\":1}}}\n");
    }

    @Test
    void aClientThatLeavesIsCountedThenAndOnceThoughItsServerWorksOn() throws Exception {
        try (ProxyCall closed = rig.hang("/items");
                ProxyCall reset = rig.hang("/items")) {
            assertThat(closed.clientEndedInput()).isFalse();
            assertThat(reset.clientLeft()).isFalse();
            assertThat(reset.clientLeft()).isFalse();
            assertThat(rig.send("GET /status").body())
                    .contains("\"retries\":0,\"served\":0,\"server_errors\":0,\"abandoned\":2,");
            AdminRig.answer(closed, 200);
        }
        assertThat(rig.send("GET /status").body())
                .contains("\"retries\":0,\"served\":0,\"server_errors\":0,\"abandoned\":2,");
    }

    @Test
    void totalsFollowARenamedPoolOrRouteAndOutlastARemovedRoute() throws Exception {
        rig.call("/reports", 200);
        rig.call("/items", 200);
        try (ProxyCall acrossTheReload = rig.hang("/items")) {
            rig.reload(AdminRig.SHOP.replaceFirst(".*reports.*\n", "").replace("name: items", "name: goods"));
            AdminRig.answer(acrossTheReload, 200);
        }
        rig.reload(AdminRig.SHOP.replaceFirst(".*reports.*\n", "").replace("shop", "store"));
        assertThat(rig.send("GET /status").body())
                .contains("\"retries\":0,\"served\":3,")
                .contains("\"items\":{\"pool\":\"store\",\"priority\":\"normal\",\"limit\":null,\"served\":2,");
        assertThat(rig.send("GET /metrics").body())
                .contains("headgate_requests_total{code=\"2xx\",pool=\"store\",route=\"items\"} 2.0")
                .doesNotContain("shop", "goods");
    }

    @Test
    void aPoolWithOtherServersIsNoRename() throws Exception {
        rig.call("/items", 200);
        rig.reload(AdminRig.SHOP.replace("shop", "store").replace("9000", "9001"));
        assertThat(rig.send("GET /status").body()).contains("\"retries\":0,\"served\":0,");
    }

    @Test
    void aServerIsFailingFromItsFirstLostRequestToItsNextAnswer() throws Exception {
        rig.fail("/items", Failure.CONNECT_FAILED);
        assertThat(rig.send("GET /status").body()).contains("\"failing\":true}],\"health_checked\":false");
        assertThat(rig.send("GET /metrics").body()).containsPattern("headgate_server_failing\\S+ 1.0");
        rig.call("/items", 200);
        assertThat(rig.send("GET /status").body()).contains("\"failing\":false");
    }

    @Test
    void theDashboardCanExplainEveryReason() throws Exception {
        String page = rig.send("GET /").body();
        assertThat(Reason.values())
                .allSatisfy(reason -> assertThat(page.contains('"' + reason.word() + "\": ["))
                        .as("%s in words.js", reason.word())
                        .isTrue());
    }

    @Test
    void noLimitIsNullRatherThanAHugeNumber() throws Exception {
        rig.save(AdminRig.SHOP.replace("bulkhead", "none"));
        rig.send("POST /reload");
        assertThat(rig.send("GET /status").body()).contains("\"policy\":\"none\",\"limit\":null");
        assertThat(rig.send("GET /metrics").body()).doesNotContain("headgate_limit{pool=\"shop\",route=\"\"}");
    }

    @Test
    void historyHoldsEachCallInOneSample() throws Exception {
        rig.call("/items", 200);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(rig.send("GET /history?pool=shop").body())
                                .containsOnlyOnce("\"served\":1")
                                .matches("(?s).*\"served\":1.*\"served\":0.*"));
        assertThat(rig.send("GET /history?last=1&pool=sh%6Fp").body()).containsOnlyOnce("time_ms");
        assertThat(rig.send("GET /history?last=1").body())
                .startsWith("{\"shop\":[{")
                .containsOnlyOnce("time_ms");
        assertThat(rig.send("GET /history?pool=other").status()).isEqualTo(404);
        assertThat(rig.send("GET /history?pool=shop&last=-1").status()).isEqualTo(400);
    }

    @Test
    void aRejectedReloadAnswersWithItsErrorsAndShowsUntilOneIsApplied() throws Exception {
        rig.save(AdminRig.SHOP.replace("max-concurrent: 2", "max-concurrent: two"));
        Response rejected = rig.send("POST /reload");
        assertThat(rejected.status()).isEqualTo(400);
        assertThat(rejected.body()).startsWith("{\"errors\":[").contains("headgate.yaml:5:");
        assertThat(rig.send("GET /status").body()).contains("\"generation\":1,\"error\":\"");
        assertThat(rig.send("GET /metrics").body()).contains("headgate_config_valid 0.0");

        rig.save(AdminRig.SHOP);
        Response applied = rig.send("POST /reload");
        assertThat(applied.status()).isEqualTo(200);
        assertThat(applied.body()).endsWith("\"changes\":[]}\n");
        assertThat(rig.send("GET /status").body()).contains("\"error\":null");
    }

    @Test
    void aDrainingGatewayIsAliveButNotReady() throws Exception {
        assertThat(rig.send("GET /readyz").status()).isEqualTo(200);
        try (ProxyCall running = rig.open("/items")) {
            running.start();
            Thread.ofPlatform().start(rig.running::drain);
            await().until(() -> rig.send("GET /readyz").status() == 503);
            assertThat(rig.send("GET /healthz").status()).isEqualTo(200);
        }
    }

    @Test
    void wrongMethodsAndPathsAreToldSo() throws Exception {
        assertThat(rig.send("GET /reload").head()).contains(" 405 ", "allow: post");
        assertThat(rig.send("POST /status").head()).contains(" 405 ", "allow: get, head");
        assertThat(rig.send("GET /status/").status()).isEqualTo(404);
        assertThat(rig.send("HEAD /healthz"))
                .extracting(Response::status, Response::body)
                .containsExactly(200, "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /stat", "POST /reload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"})
    void stalledClientsAreCutOffForTheProbes(String sent) throws Exception {
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 3 * AdminThreads.THREADS; i++) {
                stalled.add(rig.connect());
                stalled.getLast().getOutputStream().write(sent.getBytes(US_ASCII));
            }
            assertThat(rig.send("GET /healthz").status()).isEqualTo(200);
            assertThat(rig.send("GET /readyz").status()).isEqualTo(200);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }
}
