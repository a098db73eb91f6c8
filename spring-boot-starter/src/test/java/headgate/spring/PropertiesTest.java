package headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;

import headgate.limits.LimitSpec;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;

class PropertiesTest {
    private static ReactiveWebApplicationContextRunner with(String yaml) {
        return new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HeadgateAutoConfiguration.class))
                .withBean(BulkheadRegistry.class, App.Service::bulkheads)
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(App.source(yaml)));
    }

    @Test
    void aLimitsKeysMeanWhatTheyDoInTheGatewaysFile() {
        String limit = "{policy: gradient, max-concurrent: 90, min-concurrent: 3, initial-concurrent: 7, mode: observe,"
                + " queue: {size: 12, timeout: 250ms}, fallback-concurrent: 5, fair-by: client-ip, hold-streams: true}";

        with("headgate.limits.api: " + limit)
                .run(context -> assertThat(context.getBean(HeadgateLimits.class)
                                .limiter("api")
                                .spec())
                        .isEqualTo(LimitSpec.fromYaml(limit)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            api: {policy: bulkhead}                     | max-concurrent is required
            api: {max-concurent: 4}                     | headgate.limits.api.max-concurent
            api: {max-concurrent: 0}                    | max-concurrent must be at least 1
            api: {policy: gradiant}                     | headgate.limits.api.policy
            api: {fair-by: tenant}                      | expected none, client-ip or {header: NAME}
            api: {scope: fleet}                         | needs a LeaseStore bean
            api: {bulkhead: bd}                         | no bulkhead 'bd', only [db]
            api: {bulkhead: db, max-concurrent: 4}      | remove policy and max-concurrent
            api: {paths: ['/a/{b']}                     | the path /a/{b is no pattern
            a: {paths: [/x/**]}, b: {paths: [x/**]}     | is under both a and b
            """)
    void aMistakeStopsTheStartAndIsNamed(String limits, String message) {
        with("headgate.limits: {" + limits + "}")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server.port: 0                       | 33
            server.tomcat.threads.max: 60        | 10
            server.jetty.threads.max: 2          | 1
            spring.threads.virtual.enabled: true | 4096
            """)
    void underSpringMvcTheDefaultQueuesShareHalfOfTheThreads(String property, int share) {
        String yaml = """
                headgate.limits:
                  gradient: {paths: /a}
                  semaphore: {paths: /b, policy: semaphore, max-concurrent: 1}
                  sized: {paths: /c, queue: {size: 500}}
                  bulkhead: {paths: /d, policy: bulkhead, max-concurrent: 1}
                  jobs: {policy: gradient}
                """;

        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HeadgateAutoConfiguration.class))
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(App.source(yaml + property)))
                .run(context -> assertThat(context.getBean(HeadgateLimits.class).all())
                        .map(limit -> limit.limiter.spec().queueSize())
                        .containsExactly(share, share, 500, 0, 4096));
    }

    @Test
    void switchedOffItHasNoFilter() {
        with("headgate: {enabled: false, limits.api.paths: /**}")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(WebLimitFilter.class)
                        .hasSingleBean(HeadgateLimits.class));
    }

    @Test
    void micrometerTheActuatorAndTheGatewayAreOptional() {
        with("headgate.limits.api.paths: /**")
                .withClassLoader(new FilteredClassLoader(
                        "io.micrometer.core", "org.springframework.boot.actuate", "org.springframework.cloud"))
                .run(context ->
                        assertThat(context).hasSingleBean(WebLimitFilter.class).doesNotHaveBean("headgateMeters"));
    }

    @Test
    void theManualsExamplesStart() throws Exception {
        String manual = Files.readString(Path.of("../docs/starter.md")) + Files.readString(Path.of("../README.md"));
        List<String> examples = Pattern.compile("(?s)```yaml\n(headgate:.*?)```")
                .matcher(manual)
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(
                        yaml -> with(yaml).run(context -> assertThat(context).hasNotFailed()));
    }

    @Test
    void theMetadataAndTheManualNameEveryKey() throws Exception {
        var metadata =
                JsonMapper.shared().readTree(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json"));

        assertThat(metadata.get("properties").findValuesAsString("name"))
                .isEqualTo(keysOf(HeadgateProperties.class)
                        .map(key -> "headgate." + key)
                        .toList());
        assertThat(Files.readString(Path.of("../docs/starter.md")))
                .contains(keysOf(HeadgateProperties.Limit.class)
                        .map(key -> "`" + key)
                        .toList());
    }

    private static Stream<String> keysOf(Class<?> properties) {
        return Stream.of(properties.getRecordComponents())
                .map(RecordComponent::getName)
                .map(name -> name.replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT));
    }
}
