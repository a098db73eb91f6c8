package headgate.core.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import headgate.core.http.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class GatewayMetricsTest {
    private final RouteMeters route = new RouteMeters("r", "p", new AccessLog());

    private String scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        assertThatNoException()
                .isThrownBy(() -> GatewayMetrics.scrape(
                                Samples.status(false, "p"),
                                List.of(route),
                                new GatewayMetrics.Losses(0, 0),
                                Map.of(Path.of("a.crt"), Instant.EPOCH))
                        .writeTo(text));
        return text.toString(UTF_8);
    }

    @Test
    void aBucketIncludesItsUpperBound() {
        route.ended(Samples.served("/", 200, 5_000_000));
        route.ended(Samples.served("/", 200, 5_000_001));
        route.ended(Samples.served("/", 200, 61_000_000_000L));
        assertThat(scrape().lines())
                .contains(
                        "headgate_server_latency_seconds_bucket{pool=\"p\",route=\"r\",le=\"0.002\"} 0",
                        "headgate_server_latency_seconds_bucket{pool=\"p\",route=\"r\",le=\"0.005\"} 1",
                        "headgate_server_latency_seconds_bucket{pool=\"p\",route=\"r\",le=\"60.0\"} 2",
                        "headgate_server_latency_seconds_bucket{pool=\"p\",route=\"r\",le=\"+Inf\"} 3",
                        "headgate_server_latency_seconds_sum{pool=\"p\",route=\"r\"} 61.01");
    }

    @Test
    void refusalsAndTunnelsAreNoRequestDurations() {
        route.ended(Samples.refused(Reason.LIMIT_REACHED, 0));
        route.ended(Samples.refused(Reason.QUEUE_TIMEOUT, 500_000_000));
        route.ended(Samples.served("/", 101, 1));
        assertThat(scrape().lines())
                .contains(
                        "headgate_request_duration_seconds_count{pool=\"p\",route=\"r\"} 0",
                        "headgate_queue_wait_seconds_count{pool=\"p\",route=\"r\"} 2",
                        "headgate_queue_wait_seconds_sum{pool=\"p\",route=\"r\"} 0.5");
    }

    @Test
    void aStatusPast599CountsAs5xx() {
        route.ended(Samples.served("/", 999, 1));
        assertThat(scrape()).contains("headgate_requests_total{code=\"5xx\",pool=\"p\",route=\"r\"} 1.0");
    }

    @Test
    void theManualNamesEveryMetricAndNoOther() throws IOException {
        route.ended(Samples.refused(Reason.QUEUE_FULL, 0));
        assertThat(scrape())
                .contains("headgate_grpc_requests_total{grpc_status=\"UNAVAILABLE\",pool=\"p\",route=\"r\"} 1.0");
        assertThat(names(Files.readString(Path.of("../docs/observability.md"))))
                .containsExactlyInAnyOrderElementsOf(names(scrape()));
    }

    @Test
    void theExampleAlertsUseOnlyMetricsAndReasonsThatExist() throws IOException {
        String alerts = Files.readString(Path.of("../deploy/prometheus/alerts.yaml"));
        String scrape = scrape();
        assertThat(names(alerts)).isNotEmpty().isSubsetOf(names(scrape));
        assertThat(matches("reason=~\"(.*?)\"", alerts))
                .flatMap(choices -> List.of(choices.split("\\|")))
                .isNotEmpty()
                .isSubsetOf(matches("reason=\"(.*?)\"", scrape));
    }

    @Test
    void theGrafanaDashboardAsksOnlyForSeriesAndLabelsThatExist() {
        JsonNode dashboard = JsonMapper.shared().readTree(Path.of("../deploy/grafana/headgate.json"));
        List<String> queries = new ArrayList<>(dashboard.findValuesAsString("expr"));
        dashboard.findValuesAsString("query").stream()
                .filter(query -> query.contains("("))
                .forEach(queries::add);
        String scrape = scrape();

        assertThat(queries).hasSizeGreaterThan(20).allSatisfy(query -> {
            Set<String> labels = new HashSet<>(matches("(\\w+)=~?\"", query));
            matches("by \\((.*?)\\)", query).forEach(list -> labels.addAll(List.of(list.split(", "))));
            // Prometheus adds these two.
            labels.removeAll(Set.of("job", "instance"));
            assertThat(matches("(headgate_\\w+)", query)).singleElement().satisfies(series -> {
                String lines = String.join("\n", matches("(?m)^" + series + "([ {].*)", scrape));
                assertThat(lines).as(series).isNotEmpty();
                assertThat(matches("(\\w+)=\"", lines)).as(query).containsAll(labels);
            });
        });
    }

    @Test
    void everyAlertHasATestCaseAndARowInTheManual() throws IOException {
        Set<String> alerts = matches("alert: (\\w+)", Files.readString(Path.of("../deploy/prometheus/alerts.yaml")));

        assertThat(matches("alertname=\"(\\w+)", Files.readString(Path.of("../deploy/prometheus/alerts-test.yaml"))))
                .isEqualTo(alerts);
        assertThat(matches("\\| `(Headgate\\w+)`", Files.readString(Path.of("../docs/observability.md"))))
                .isEqualTo(alerts);
    }

    private static Set<String> names(String text) {
        return matches("(headgate_\\w+?)(_bucket|_sum|_count)?\\b", text);
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(toSet());
    }
}
