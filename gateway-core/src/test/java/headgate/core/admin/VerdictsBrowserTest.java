package headgate.core.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.http.Protocol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;

/** What the page says of one gateway whose pools are each in another state, so that the tests wait only once. */
class VerdictsBrowserTest extends AbstractBrowserTest {
    private static final String LONG_NAME = "checkout-and-payments-service-production-europe-west-canary";
    private static final String POOLS = """
            pools:
              well: {servers: [http://127.0.0.1:9000], limit: {policy: none}}
              seldom: {servers: [http://127.0.0.1:9001]}
              full: {servers: [http://127.0.0.1:9002], limit: {policy: bulkhead, max-concurrent: 2}}
              guarded: {servers: [http://127.0.0.1:9003], limit: {policy: none}}
              hung: {servers: [http://127.0.0.1:9004], limit: {policy: bulkhead, max-concurrent: 2}}
              erring: {servers: [http://127.0.0.1:9005], limit: {policy: bulkhead, max-concurrent: 1}}
              stopped: {servers: [http://127.0.0.1:9006]}
              deserted: {servers: [http://127.0.0.1:9007], limit: {policy: none}}
              tokens: {servers: [http://127.0.0.1:9008]}
              polls: {servers: [http://127.0.0.1:9009]}
              observed: {servers: [http://127.0.0.1:9010], limit: {policy: bulkhead, max-concurrent: 1, mode: observe}}
              %s: {servers: ['http://127.0.0.1:9011']}
            routes:
              - {name: exports, path: /exports, pool: guarded, limit: {policy: bulkhead, max-concurrent: 1}}
            """.formatted(LONG_NAME);

    private static final List<ProxyCall> OPEN = new ArrayList<>();
    private static final List<ProxyCall> FLOWING = new ArrayList<>();
    private static AdminRig rig;
    private static ScheduledExecutorService clients;
    private static ScheduledFuture<?> traffic;
    private static int ticks;

    @BeforeAll
    static void startGateway(@TempDir Path directory) throws Exception {
        rig = new AdminRig(
                directory,
                POOLS
                        + POOLS.lines()
                                .filter(line -> line.contains("servers"))
                                .map(line ->
                                        "  - {path: /%s, pool: %<s}\n".formatted(line.substring(2, line.indexOf(':'))))
                                .collect(joining()));
        List.of("/full", "/exports", "/hung", "/hung", "/observed", "/observed")
                .forEach(target -> OPEN.add(rig.hang(target)));
        IntStream.range(0, 3).forEach(_ -> OPEN.add(beginAnswer("/polls")));
        rig.fail("/stopped", Failure.CONNECT_FAILED);
        clients = Executors.newSingleThreadScheduledExecutor();
        traffic = clients.scheduleWithFixedDelay(VerdictsBrowserTest::tick, 0, 100, MILLISECONDS);
        browser.get("http://" + rig.authority() + "/");
    }

    private static void tick() {
        List.of("/well", "/guarded", "/exports", "/hung", "/observed").forEach(target -> rig.call(target, 200));
        if (ticks++ % 20 == 0) {
            rig.call("/seldom", 200);
        }
        answerOneAndRefuseMany("/full", 200);
        answerOneAndRefuseMany("/erring", 500);
        try (ProxyCall deserted = rig.hang("/deserted")) {
            deserted.clientEndedInput();
            rig.call("/deserted", 200);
        }
        streamTokens();
    }

    /** Four streams at a time, which end before they are taken for feeds. */
    private static void streamTokens() {
        if (ticks % 40 == 1) {
            FLOWING.forEach(call -> {
                call.serverFinished();
                call.finished();
                call.close();
            });
            FLOWING.clear();
            IntStream.range(0, 4).forEach(_ -> FLOWING.add(beginAnswer("/tokens")));
        }
        FLOWING.forEach(call -> call.downloaded(10));
    }

    private static ProxyCall beginAnswer(String target) {
        ProxyCall call = rig.hang(target);
        call.responded(200, Protocol.HTTP_1_1, sink -> sink.add("Transfer-Encoding", "chunked"));
        return call;
    }

    private static void answerOneAndRefuseMany(String target, int status) {
        try (ProxyCall admitted = rig.hang(target)) {
            IntStream.range(0, 19).forEach(_ -> rig.call(target, status));
            AdminRig.answer(admitted, status);
        }
    }

    @AfterAll
    static void stopGateway() {
        boolean trafficFailed = traffic.isDone();
        clients.close();
        OPEN.forEach(ProxyCall::close);
        FLOWING.forEach(ProxyCall::close);
        rig.close();
        assertThat(trafficFailed).isFalse();
    }

    /** The gateway's own delay is the test machine's, so the page is given a fixed one. */
    private static void setOwnDelay(int millis) {
        browser.executeScript("""
                window.realFetch ??= fetch;
                const delay = { own_delay_ms: arguments[0], gateway_is_bottleneck: arguments[0] >= 10 };
                window.fetch = async (path, options) => {
                  const response = await realFetch(path, options);
                  return path === "status" ? Response.json({ ...await response.json(), ...delay }) : response;
                };
                return poll();
                """, millis);
    }

    @BeforeEach
    void onADesktop() {
        resize(1280, 900);
        setOwnDelay(0);
    }

    private static void show(String pool) {
        browser.executeScript("location.hash = 'pool=' + arguments[0]", pool);
        awaitText("verdict-pool", "Pool " + pool);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            well     | good | Keeping up                           | No request is shed
            full     | warn | Shedding load to protect the service | The pool's limit refuses 95%
            guarded  | warn | A route is at its own limit          | at route exports. The pool's limit refuses none
            hung     | bad  | The service is not answering         | It holds 2 requests
            erring   | bad  | The service is failing               | 100% of the latest requests
            stopped  | bad  | The service is failing               | latest requests
            deserted | bad  | Clients are giving up                | 50% leave
            polls    | warn | Waiting on the service               | In flight 0 Streaming 0 Parked 3
            observed | warn | Over a limit that only observes      | 2 in flight, against a limit of 1
            """)
    void theHeadlineSaysHowThePoolIs(String pool, String tone, String title, String detail) {
        show(pool);
        eventually(() ->
                assertThat(texts("#verdict." + tone)).singleElement().asString().contains(title, detail));
    }

    /** States that would take long to bring about, as changes to the last seconds of a pool that is well. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                 | good Keeping up
            {latency_ms: 900}                                  | warn The service has slowed
            {queue_wait_ms: 400, duration_ms: 420}             | warn Requests are queueing
            {server_errors: 3}                                 | warn Some requests fail
            {abandoned: 10}                                    | warn Some clients give up
            {refusals: {"deadline-exceeded": 90}}              | bad Clients are giving up
            {refusals: {"memory-exhausted": 50}}               | bad The gateway is turning requests away
            {refusals: {"forbidden": 50}}                      | warn Refusing some requests
            {served: 0, parked: 300, abandoned: 100}           | bad The service is not answering
            {served: 0, refusals: {"response-timeout": 1}}     | bad The service is failing
            """)
    void aChangeForTheWorseIsNeverGreen(String change, String verdict) {
        assertThat(browser.executeScript("""
                const well = {
                  seconds: 1, served: 100, server_errors: 0, abandoned: 0, refusals: {}, in_flight: 2, streaming: 0,
                  parked: 0, latency_ms: 20, duration_ms: 21, queue_wait_ms: 0,
                };
                const samples = [...Array(30).fill(well), ...Array(3).fill({ ...well, ...%s })];
                const [judged] = judgePools({ pools: { well: heard.status.pools.well } }, new Map([["well", samples]]));
                return `${judged.tone} ${judged.title}`;
                """.formatted(change))).isEqualTo(verdict);
    }

    @Test
    void everyPoolIsListedTheWorstFirst() {
        eventually(() -> assertThat(texts("#pools a"))
                .containsExactly(
                        "hung",
                        "erring",
                        "stopped",
                        "deserted",
                        "full",
                        "guarded",
                        "polls",
                        "observed",
                        "well",
                        "seldom",
                        "tokens",
                        LONG_NAME));
        assertThat(browser.getTitle()).startsWith("The service is not answering");
    }

    @Test
    void aClickShowsThatPoolsFiguresWithoutWaitingForTheGateway() {
        show("well");
        eventually(() -> assertThat(text("pools")).contains("hung The service is not answering"));
        browser.executeScript("window.fetch = () => new Promise(() => {})");
        browser.findElement(By.linkText("hung")).click();
        awaitText("verdict", "Pool hung", "Served 0/s", "Limit 2");
        assertThat(text("chart-requests")).contains("served0", "limit-reached");
        assertThat(text("servers")).contains("9004");
    }

    @Test
    void withNoHealthCheckNoServerIsCalledHealthy() {
        show("stopped");
        assertThat(texts("#servers .pill.bad")).containsExactly("failing");
        show("well");
        assertThat(texts("#servers .pill")).containsExactly("not checked");
    }

    @Test
    void aRoutesRefusalsAreNamedAsItsOwn() {
        show("guarded");
        awaitText("chart-requests", "a route's own limit");
        assertThat(text("chart-requests")).doesNotContain("limit-reached");
        assertThat(texts("#refusals td:nth-child(2)"))
                .singleElement()
                .asString()
                .startsWith("At a route's own limit");
    }

    @Test
    void aFewRequestsMakeAnUnbrokenLatencyLine() {
        show("seldom");
        eventually(() -> assertThat(browser.executeScript("""
                const { plot } = charts[1];
                const values = plot.data.at(-1);
                const gap = values.findIndex((value, at) => value == null && values[at - 1] != null && values[at + 1] != null);
                if (gap < 0) return false;
                const { top, height } = plot.bbox;
                const column = plot.ctx.getImageData(plot.valToPos(plot.data[0][gap], "x", true), top, 1, height + 2).data;
                return column.some((red, at) => at % 4 === 0 && column[at + 3] > 128 && column[at + 2] > red + 50);
                """)).isEqualTo(true));
        assertThat(text("chart-latency")).containsPattern("^latency[\\d.]+ ms");
    }

    @Test
    void streamingAndParkedCallsAreCharted() {
        show("tokens");
        awaitText("figures", "In flight 4 Streaming 4 Parked 0");
        awaitText("chart-limit", "streaming4");
        show("polls");
        awaitText("chart-limit", "parked3");
    }

    @Test
    void theGatewaysOwnDelayIsToldAsItsOwn() {
        show("well");
        setOwnDelay(80);
        awaitText("verdict", "The gateway is the bottleneck", "80 ms late");
        assertThat(text("engine")).contains("own delay 80 ms");
        assertThat(text("notices")).contains("runs 80 ms late");
    }

    @Test
    void longNamesAreWholeOnAPhone() {
        resize(360, 740);
        show(LONG_NAME);
        eventually(() -> assertThat((List<?>) browser.executeScript("""
                return [...document.querySelectorAll("html, body *:not(.chart *)")]
                  .filter(each => each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0
                    || each.getBoundingClientRect().right > innerWidth)
                  .map(each => each.outerHTML.slice(0, 80));
                """)).isEmpty());
        assertThat(text("pools")).contains(LONG_NAME);
        assertThat(text("routes")).contains(LONG_NAME);
    }
}
