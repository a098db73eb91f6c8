package headgate.core.config.yaml;

import static headgate.core.config.yaml.SchemaFile.MAPPER;
import static headgate.core.config.yaml.SchemaFile.SCHEMA;
import static headgate.core.config.yaml.SchemaFile.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import headgate.core.config.ConfigException;
import headgate.limits.internal.yaml.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the schema, the examples and the manual true to the reader. */
class SchemaTest {
    private static final Path MANUAL = Path.of("../docs/configuration.md");
    private static final Pattern YAML_BLOCK = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);

    /** How the blocks begin that are not a gateway's file: Spring's, Prometheus's, the chart's and perf's. */
    private static final Pattern OTHER_FILE =
            Pattern.compile("headgate:|spring\\.|scrape_configs:|# (values|requests)\\.yaml");

    private static final String OPTIONAL_SECTIONS = """
            store: {url: cache}
            tracing: {endpoint: collector}
            pools: {app: {servers: 1, health: {path: /}, tls: {}, limit: {max-concurrent: 1}}}
            request-headers: {}
            response-headers: {}
            routes:
              - {limit: {max-concurrent: 1}, rate-limit: {rate: 1/s}, timeouts: {}, request-headers: {}, response-headers: {}}
              - {redirect: {to: /}}
              - {respond: {}}
            """;

    @Test
    void theSchemaHasExactlyTheKeysThatAreRead() throws Exception {
        Document document = Document.parse(
                "every section",
                OPTIONAL_SECTIONS.replace("max-concurrent: 1", "fair-by: {}").replace("rate: 1/s", "by: {}")
                        + "tls: {}\nlisten: {tls: {}}",
                Map.of());
        new ConfigReader(document.root(), Path.of("")).read();
        Set<String> read = document.knownKeys();
        read.remove("pools.app");

        assertThat(keys().keySet()).containsExactlyInAnyOrderElementsOf(read);
    }

    @Test
    void theSchemaHasTheDefaultsThatAreFilledIn() throws Exception {
        JsonNode printed = MAPPER.readTree(Yaml.read(OPTIONAL_SECTIONS).yaml());

        JsonNode listed = MAPPER.readTree(Yaml.read(Yaml.POOL + "listen: [80]").yaml());

        assertThat(SCHEMA.validate(printed)).isEmpty();
        assertThat(SCHEMA.validate(listed)).isEmpty();
        keys().forEach((key, schema) -> {
            if (schema.has("default")) {
                assertThat((key.startsWith("listen.") ? listed : printed).at(pointer(key)))
                        .as(key)
                        .isEqualTo(schema.get("default"));
            }
        });
    }

    @Test
    void theSchemaOffersExactlyTheWordsThatAreRead() throws Exception {
        JsonNode printed = MAPPER.readTree(Yaml.read(OPTIONAL_SECTIONS).yaml());
        keys().forEach((key, schema) -> {
            JsonNode words = schema.at("/anyOf/0/enum");
            if (!words.isMissingNode()) {
                JsonNode file = printed.deepCopy();
                String name = key.replaceFirst(".*\\.", "");
                ((ObjectNode) file.at(pointer(key).replaceFirst("/[^/]*$", ""))).put(name, "???");
                String offered = Yaml.errors(file.toString()).getFirst().replaceFirst(".*one of: ", "");

                assertThat(offered.replace(", {header: NAME}", "").split(", "))
                        .containsExactlyInAnyOrderElementsOf(
                                words.valueStream().map(JsonNode::asString).toList());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "engine: loom",
                "POOL\nlisten: 70000",
                "POOL\ndrain: {timeout: 2}",
                "POOL\nclients: {max-body: large}",
                "POOL\nroutes: [{path: api}]",
                "POOL\nroutes: [{limit: {policy: bulkhead}}]",
                "POOL\nroutes: [{limit: {max-concurrent: 0}}]",
                "POOL\nroutes: [{limit: {per-server: 4}}]",
                "pools: {app: {servers: 1, limit: {per-server: 0}}}",
                "pools: {app: {servers: []}}",
                "pools: {app: {servers: 1, polcy: none}}"
            })
    void theSchemaAndTheReaderRefuseTheSameMistakes(String row) {
        assertThat(Yaml.errors(Yaml.row(row))).isNotEmpty();
        assertThat(SCHEMA.validate(Yaml.row(row), InputFormat.YAML)).isNotEmpty();
    }

    static List<String> examples() throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("../examples"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".yaml"))
                    .sorted()
                    .toList()) {
                texts.add(Files.readString(file));
            }
        }
        List<Path> pages = new ArrayList<>(List.of(Path.of("../README.md")));
        try (Stream<Path> docs = Files.list(MANUAL.getParent())) {
            docs.filter(page -> page.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        // These name certificates, so the contract's SiteTest reads them.
        pages.removeIf(page -> page.endsWith("from-nginx.md") || page.endsWith("listeners.md"));
        for (Path page : pages) {
            YAML_BLOCK
                    .matcher(Files.readString(page))
                    .results()
                    .map(block -> block.group(1))
                    .filter(block -> !OTHER_FILE.matcher(block).lookingAt())
                    .forEach(block -> texts.add(completed(block)));
        }
        return texts;
    }

    /** A fragment gets a pool. Of a framework's file the reader asks only that it exists. */
    private static String completed(String block) {
        return block.replaceAll("(spring-config|undertow-handlers): .*", "$1: pom.xml")
                + (block.contains("pools:") ? "" : Yaml.POOL);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("examples")
    void examplesAreValidAndDrawNoWarning(String example) throws ConfigException {
        Reading reading = Yaml.read(example);

        assertThat(reading.warnings()).isEmpty();
        assertThat(SCHEMA.validate(example.contains("<<") ? reading.yaml() : example, InputFormat.YAML))
                .isEmpty();
    }

    @Test
    void theManualHasARowForEveryKeyWithItsDefault() throws IOException {
        String manual = Files.readString(MANUAL);
        keys().forEach((key, schema) -> {
            String name = key.replaceFirst("^(pools\\.app|routes)\\.(limit\\.)?", "");
            JsonNode fallback = schema.path("default");
            String shown = fallback.isArray() ? "[]" : fallback.asString("");
            if (!schema.has("properties")) {
                assertThat(manual).as(key).contains("| `" + name + "` | " + (shown.isEmpty() ? "" : "`" + shown + "`"));
            }
        });
    }

    private static String pointer(String key) {
        int route = key.startsWith("routes.redirect") ? 1 : key.startsWith("routes.respond") ? 2 : 0;
        return "/"
                + key.replace('.', '/')
                        .replaceFirst("^routes/", "routes/" + route + "/")
                        .replaceFirst("^listen/", "listen/0/");
    }
}
