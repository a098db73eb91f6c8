package headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.WebApplicationType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What holds under Spring MVC and WebFlux alike. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebStackContract {
    private static final String LIMITS = """
            management.endpoint.health.probes.add-additional-paths: true
            headgate:
              limits:
                rest: {paths: /**, policy: bulkhead, max-concurrent: 1}
                one: {paths: [/one/**], policy: bulkhead, max-concurrent: 1}
                errors: {paths: [/errors/**], policy: semaphore, max-concurrent: 1, queue: {timeout: 1m}}
                brief: {paths: [/brief/**], policy: semaphore, max-concurrent: 1, queue: {timeout: 20ms}}
                ranked:
                  paths: [/ranked/**]
                  policy: semaphore
                  max-concurrent: 1
                  queue: {timeout: 1m}
                  priorities: {high: [/ranked/job/urgent]}
                fair: {paths: [/fair/**], policy: semaphore, max-concurrent: 2, queue: {timeout: 1m}, fair-by: {header: X-Tenant}}
                own: {paths: [/own/**], bulkhead: db, queue: {timeout: 1m}}
                freed: {paths: [/freed/**], policy: bulkhead, max-concurrent: 1}
                held: {paths: [/held/**], policy: bulkhead, max-concurrent: 1, hold-streams: true}
                watched: {paths: [/watched/**], policy: bulkhead, max-concurrent: 1, mode: observe}
                leaving: {paths: [/leaving/**], policy: semaphore, max-concurrent: 1, queue: {timeout: 1m}}
                flowing: {paths: [/flowing/**]}
                learning: {paths: [/learning/**], fair-by: client-ip}
            """;

    App app;

    abstract WebApplicationType type();

    @BeforeAll
    void start() {
        app = new App(type(), LIMITS);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void anAsynchronousControllerKeepsItsPermitUntilItAnswers() {
        var first = app.send("/one/job/only");
        app.awaitBegun("only");

        HttpResponse<String> refused = app.get("/one/quick");

        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
        assertThat(refused.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(refused.body()).isEqualTo("""
                {"title":"Service Unavailable","status":503,"reason":"limit-reached",\
                "detail":"The service is handling as many requests as it can."}
                """);
        assertThat(app.get("/%6Fne;x=1/quick").statusCode())
                .as("the same path, spelt otherwise")
                .isEqualTo(503);
        assertThat(app.get("/learning/quick").statusCode()).isEqualTo(200);
        app.service.finish("only");
        assertThat(first.join().body()).isEqualTo("only");
        app.awaitCounts("one", 0, 0);
    }

    @Test
    void errorsGiveTheirPermitBackAndAreCountedUnderTheGatewaysNames() {
        assertThat(List.of("broken", "broken-later", "missing", "quick"))
                .map(path -> app.get("/errors/" + path).statusCode())
                .containsExactly(500, 500, 404, 200);

        App.until(() -> metrics().contains("headgate_queue_wait_seconds_count{pool=\"errors\"} 4"));
        assertThat(metrics().lines())
                .contains(
                        "headgate_requests_total{code=\"5xx\",pool=\"errors\"} 2.0",
                        "headgate_requests_total{code=\"4xx\",pool=\"errors\"} 1.0",
                        "headgate_requests_total{code=\"2xx\",pool=\"errors\"} 1.0",
                        "headgate_server_errors_total{pool=\"errors\"} 2.0",
                        "headgate_limit{pool=\"errors\"} 1.0",
                        "headgate_in_flight{pool=\"errors\"} 0.0",
                        "headgate_limit_admitted_total{pool=\"errors\"} 4.0",
                        "headgate_server_latency_seconds_bucket{pool=\"errors\",le=\"60.0\"} 4");
    }

    @Test
    void aWaitEndsAtTheQueuesTimeout() {
        var first = app.send("/brief/job/brief");
        app.awaitBegun("brief");

        assertThat(app.get("/brief/quick").body()).contains("queue-timeout");

        App.until(() -> metrics().contains("headgate_refusals_total{pool=\"brief\",reason=\"queue-timeout\"} 1.0"));
        app.service.finish("brief");
        first.join();
    }

    @Test
    void aHigherPriorityIsAdmittedFirst() {
        var first = app.send("/ranked/job/running");
        app.awaitCounts("ranked", 1, 0);
        var usual = app.send("/ranked/job/usual");
        app.awaitCounts("ranked", 1, 1);
        var urgent = app.send("/ranked/job/urgent");
        app.awaitCounts("ranked", 1, 2);

        List.of("usual", "urgent", "running").forEach(app.service::finish);

        assertThat(List.of(first, usual, urgent))
                .allMatch(answer -> answer.join().statusCode() == 200);
        assertThat(app.service.begun).containsSubsequence("running", "urgent", "usual");
    }

    @Test
    void theTenantThatHoldsLeastIsAdmittedFirst() {
        var answers = List.of(app.send("/fair/job/a1", "X-Tenant", "a"), app.send("/fair/job/a2", "X-Tenant", "a"));
        app.awaitCounts("fair", 2, 0);
        var more = app.send("/fair/job/a3", "X-Tenant", "a");
        app.awaitCounts("fair", 2, 1);
        var other = app.send("/fair/job/b1", "X-Tenant", "b");
        app.awaitCounts("fair", 2, 2);

        app.service.finish("a1");

        app.awaitBegun("b1");
        assertThat(app.service.begun).doesNotContain("a3");
        List.of("a2", "a3", "b1").forEach(app.service::finish);
        assertThat(List.of(answers.get(0), answers.get(1), more, other))
                .allMatch(answer -> answer.join().statusCode() == 200);
    }

    @Test
    void requestsQueueBeforeTheApplicationsOwnBulkhead() {
        Bulkhead bulkhead = app.context.getBean(BulkheadRegistry.class).bulkhead("db");
        bulkhead.acquirePermission();
        var waiting = app.send("/own/job/own");
        app.awaitCounts("own", 0, 1);

        bulkhead.releasePermission();

        app.awaitBegun("own");
        assertThat(bulkhead.tryAcquirePermission()).isFalse();
        app.service.finish("own");
        assertThat(waiting.join().statusCode()).isEqualTo(200);
        App.until(() -> bulkhead.getMetrics().getAvailableConcurrentCalls() == 1);
    }

    @Test
    void anEventStreamKeepsItsPermitOnlyWithHoldStreams() throws Exception {
        try (Socket freed = app.open("/freed/events/stream");
                Socket held = app.open("/held/events/stream")) {
            assertThat(freed.getInputStream().read()).isEqualTo('H');
            assertThat(held.getInputStream().read()).isEqualTo('H');

            app.awaitCounts("freed", 0, 0);
            assertThat(app.get("/held/quick").statusCode()).isEqualTo(503);

            app.service.finish("stream");
            app.awaitCounts("held", 0, 0);
        }
    }

    @Test
    void underAGradientAStreamCountsWhileItFlows() throws Exception {
        try (Socket _ = app.open("/flowing/tokens/tokens")) {
            App.until(() -> app.status("flowing").streaming() == 1);
            assertThat(app.status("flowing").inFlight()).isEqualTo(1);

            app.service.finish("tokens");

            app.awaitCounts("flowing", 0, 0);
            assertThat(app.status("flowing").streaming()).isZero();
        }
    }

    @Test
    void aGradientLearnsFromRequestsAndLeavesTheirBodiesAlone() throws Exception {
        String large = "x".repeat(100_000);

        HttpResponse<String> echoed = app.post("/learning/echo", large);

        assertThat(echoed.body()).isEqualTo(large);
        assertThat(echoed.headers().firstValue("Content-Length")).hasValue("100000");
        App.until(() -> app.post("/learning/echo", "x").statusCode() == 200
                && app.status("learning").gradient().latencyNanos() > 0);
    }

    @Test
    void observeModeOnlyCounts() {
        var first = app.send("/watched/job/watched");
        app.awaitBegun("watched");

        assertThat(app.get("/watched/quick").statusCode()).isEqualTo(200);

        assertThat(app.status("watched").wouldRefuse()).isEqualTo(1);
        app.service.finish("watched");
        first.join();
    }

    @Test
    void clientsThatLeaveLeaveNothingBehind() throws Exception {
        try (Socket _ = app.open("/leaving/job/left")) {
            app.awaitCounts("leaving", 1, 0);
            try (Socket _ = app.open("/leaving/quick")) {
                app.awaitCounts("leaving", 1, 1);
            }
        }
        app.service.finish("left");

        app.awaitCounts("leaving", 0, 0);
        assertThat(app.get("/leaving/quick").statusCode()).isEqualTo(200);
    }

    @Test
    void theActuatorAnswersWhileEveryPathIsFullAndShowsEachLimit() {
        var first = app.send("/other/job/other");
        app.awaitBegun("other");

        assertThat(app.get("/other/quick").statusCode()).isEqualTo(503);
        assertThat(List.of("/actuator/health", "/livez", "/readyz"))
                .allSatisfy(probe -> assertThat(app.get(probe).statusCode()).isEqualTo(200));
        JsonNode limits = JsonMapper.shared()
                .readTree(app.get("/actuator/headgate").body())
                .get("limits");

        assertThat(limits.at("/rest/in_flight").asInt()).isEqualTo(1);
        assertThat(limits.at("/rest/refused").asInt()).isEqualTo(1);
        assertThat(limits.at("/learning/policy").asString()).isEqualTo("gradient");
        assertThat(limits.at("/learning/gradient/phase").asString()).isNotEmpty();
        app.service.finish("other");
        first.join();
    }

    String metrics() {
        return app.get("/actuator/prometheus").body();
    }
}
