package headgate.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.config.ConfigException;
import headgate.reactive.boot.GatewayApplication;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's {@code GlobalFilter} beans run, and whatever they do, the permit comes back. */
class GlobalFilterTest {
    private static SpringRig rig;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, ConfigException {
        rig = new SpringRig();
        rig.start(rig.file(folder, ""), Map.of(GatewayApplication.SOURCES, ExampleFilters.class.getName()));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @AfterEach
    void nothingIsLeft() {
        rig.awaitNothingLeft();
    }

    @Test
    void aRequestThatFiltersOnlyLookAtPassesAsItIs() {
        assertThat(rig.post("/plain?a=%27", "text").body()).isEqualTo("/plain?a=%27 null text");
    }

    @Test
    void aFilterChangesTheRequestsHeadersAndPath() {
        assertThat(rig.post("/tagged", "text").body()).isEqualTo("/tagged filtered text");
        assertThat(rig.post("/old?a=1", "").body()).isEqualTo("/new?a=1 null ");
    }

    @Test
    void aFilterReadsTheBodyAndPassesItOn() {
        String large = "x".repeat(200_000);
        assertThat(rig.post("/inspected", "text").body()).isEqualTo("/inspected null text");
        assertThat(rig.post("/inspected", large).body()).isEqualTo("/inspected null " + large);
    }

    @Test
    void aFilterGoesOnFromAnotherThread() {
        assertThat(rig.post("/elsewhere", "text").body()).isEqualTo("/elsewhere null text");
    }

    @Test
    void aFilterChangesTheResponsesHeadersAndBody() {
        assertThat(rig.post("/stamped", "").headers().firstValue("X-Stamp")).hasValue("after");
        assertThat(rig.post("/loud", "text").body()).isEqualTo("/LOUD NULL TEXT!");
    }

    @Test
    void aFilterThatAnswersOrFailsKeepsTheRequestFromTheServer() {
        assertThat(rig.post("/denied", "text").statusCode()).isEqualTo(401);
        assertThat(rig.post("/gone", "text").statusCode()).isEqualTo(410);
        assertThat(rig.post("/broken", "text").statusCode()).isEqualTo(500);
        assertThat(rig.seen).isEmpty();
    }

    @Test
    void aFilterThatFailsOnTheWayBackReplacesTheResponse() {
        HttpResponse<String> response = rig.post("/broken-late", "text");
        assertThat(response.statusCode()).isEqualTo(410);
        assertThat(response.body()).contains("\"status\":410");
        assertThat(response.headers().firstValue("X-Served")).isEmpty();
    }

    @Test
    void aBodyThatHasBeenSentIsNotSentAgain() {
        assertThat(rig.post("/twice", "x".repeat(100_000)).statusCode()).isEqualTo(500);
        assertThat(rig.seen).hasSize(1);
        assertThat(rig.get("/twice").body()).isEqualTo("/twice null ");
    }

    @Test
    void aFilterThatReadsTheBodyIsHeldToMaxBody() throws IOException {
        String chunk = "100001\r\n" + "x".repeat(0x100001) + "\r\n";
        assertThat(rig.raw("POST /inspected HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk))
                .startsWith("HTTP/1.1 413");
        assertThat(rig.seen).isEmpty();
    }
}
