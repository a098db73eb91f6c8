package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracingReaderTest {
    private static String file(String tracing) {
        return Yaml.row("POOL\ntracing: {" + tracing + "}");
    }

    @ParameterizedTest
    @CsvSource({
        "collector:4318, http://collector:4318/v1/traces",
        "HTTPS://otel.example/, https://otel.example/v1/traces",
        "http://[::1]:4318/otlp, http://[::1]:4318/otlp/v1/traces",
        "http://collector:4318/v1/traces/, http://collector:4318/v1/traces"
    })
    void theEndpointIsTheCollectorsBaseOrItsWholeUrl(String written, String posted) throws Exception {
        assertThat(Yaml.read(file("endpoint: '" + written + "'"))
                        .config()
                        .tracing()
                        .endpoint())
                .hasToString(posted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sample: 1%                         | endpoint
            endpoint: 'grpc://collector'       | must be an http or https URL
            endpoint: 'http://collector?a=b'   | no user or query
            endpoint: otel_collector:4318      | has an underscore
            endpoint: 'a b'                    | is not a URL
            endpoint: collector, sample: 101%  | the most is 100%
            """)
    void aMistakeIsNamed(String tracing, String message) {
        assertThat(Yaml.errors(file(tracing))).singleElement().asString().contains(message);
    }
}
