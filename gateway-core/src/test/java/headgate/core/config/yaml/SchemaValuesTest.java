package headgate.core.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import headgate.core.config.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Gives every key the same values, and expects one verdict of the schema and the reader. */
class SchemaValuesTest {
    private static final String VALUE = "\"VALUE\"";
    private static final List<String> FOR_EVERY_KEY = values("null|''|' '|[]|[[]]|{}|{unknown: 1}|-1|two words");

    /** Values of one kind on each line. A key that takes the first is given the others too. */
    private static final List<List<String>> BY_KIND =
            """
            300|0|1|'7'|'0'|+5|1.5|101|1_000|'1,000'|70000|100001|1000001|3000000000
            5s|0|'0'|0s|0.0ms|1m30s|1.5 h|2 Seconds|3 mins|5 parsecs|1..5s|-2s
            1KiB|0B|0.5|1k|10 MB|300 bytes|2KiB/s|1iB
            10%|0%|0.25|'0.5'|1|0.5 %|100%|101%|..%
            10/s|6 per minute|100/15m|5rps|0.5/s|0/s|10/|3 apples
            true|'true'|yes|OFF|maybe
            X-Tenant|'a,b'|a/b
            '127.0.0.1:80'|':80'|'[::1]:80'|'http://127.0.0.1:80/'""".lines().map(SchemaValuesTest::values).toList();

    /** What a key needs beside it. */
    private static final Map<String, String> CONTEXT = Map.of(
            "threads", "{kind: platform}",
            "store", "{url: 'redis://cache'}",
            "tracing", "{endpoint: collector}",
            "pools.app", "{protocol: http2}",
            "pools.app.tls", "{cert: a.crt, key: a.key}",
            "pools.app.limit", "{max-concurrent: 2000000000}",
            "pools.app.health", "{path: /}",
            "routes.rate-limit", "{rate: 1/s}",
            "routes.rate-limit.by", "{header: X-Key}",
            "routes.redirect", "{to: /}");

    /** What only `headgate check` finds: it needs the disk, another key, arithmetic on a unit, or a grammar. */
    private static final Pattern BEYOND_A_SCHEMA =
            Pattern.compile("names no file|is a folder|is not a pool|needs a store"
                    + "|is missing|go together|has no servers|'(0B|0|7)' is too small; the least is 256B");

    /** Keys whose text has a grammar of its own, of which the schema knows only that it is text. */
    private static final Pattern GRAMMARS =
            Pattern.compile("access-log|trusted-proxies|.*\\.(servers|url|endpoint|allow"
                    + "|methods|remove|to|content-type)|routes\\.host|.*health\\.host");

    private static final Pattern OF_SHAPE = Pattern.compile("is empty|expected (a|one) value");

    private static List<String> values(String line) {
        return List.of(line.split("\\|", -1));
    }

    /** A route's limit and header rules are read as a pool's and the top level's are. */
    static Stream<String> keys() {
        return SchemaFile.keys().keySet().stream().filter(key -> !key.matches("routes\\.(limit|\\w+-headers)\\..*"));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void theSchemaAndTheReaderAgree(String key) {
        String file = fileWith(key);
        Stream<String> ofItsKinds = BY_KIND.stream()
                .flatMap(kind -> errors(file, kind.getFirst()).isEmpty()
                        ? kind.stream()
                        : kind.stream().limit(1));
        List<String> disagreements = new ArrayList<>();
        for (String value : Stream.of(FOR_EVERY_KEY.stream(), ofItsKinds, spellingsOfWords(key))
                .flatMap(each -> each)
                .toList()) {
            List<String> errors = errors(file, value);
            boolean valid = SchemaFile.SCHEMA
                    .validate(file.replace(VALUE, value), InputFormat.YAML)
                    .isEmpty();
            if (!valid && errors.isEmpty()) {
                disagreements.add("only the reader takes " + value);
            } else if (valid && errors.stream().anyMatch(error -> isForTheSchema(key, error))) {
                disagreements.add("only the schema takes " + value + ": " + errors);
            }
        }
        assertThat(disagreements).isEmpty();
    }

    private static boolean isForTheSchema(String key, String error) {
        return GRAMMARS.matcher(key).matches()
                ? OF_SHAPE.matcher(error).find()
                : !BEYOND_A_SCHEMA.matcher(error).find();
    }

    private static Stream<String> spellingsOfWords(String key) {
        return SchemaFile.keys()
                .get(key)
                .at("/anyOf/0/enum")
                .valueStream()
                .map(JsonNode::asString)
                .flatMap(word -> Stream.of(word, word.toUpperCase(Locale.ROOT).replace('-', '_'), word + "x"));
    }

    private static String fileWith(String key) {
        ObjectNode file = (ObjectNode) SchemaFile.MAPPER.readTree(Yaml.POOL);
        ObjectNode section = file;
        List<String> path = List.of(key.split("\\.", -1));
        for (int depth = 1; depth < path.size(); depth++) {
            String name = path.get(depth - 1);
            String context = CONTEXT.get(String.join(".", path.subList(0, depth)));
            section = depth == 1 && name.equals("routes")
                    ? section.putArray(name).addObject()
                    : section.withObjectProperty(name);
            if (context != null) {
                section.setAll((ObjectNode) SchemaFile.MAPPER.readTree(context));
            }
        }
        if (key.endsWith("health.grpc")) {
            section.remove("path");
        }
        section.put(path.getLast(), "VALUE");
        return JsonMapper.shared().writeValueAsString(file).replace("\":", "\": ");
    }

    private static List<String> errors(String file, String value) {
        try {
            Yaml.read(file.replace(VALUE, value));
            return List.of();
        } catch (ConfigException e) {
            return e.errors();
        }
    }
}
