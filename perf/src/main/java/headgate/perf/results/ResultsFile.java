package headgate.perf.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/** Reads and writes results.json. */
public final class ResultsFile {
    private static final long MAX_BYTES = 16 << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> Stream.of(CoercionInputShape.Integer, CoercionInputShape.Float, CoercionInputShape.Boolean)
                            .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
            .changeDefaultPropertyInclusion(include -> include.withValueInclusion(JsonInclude.Include.NON_ABSENT))
            .changeDefaultNullHandling(_ -> JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .withConfigOverride(
                    Optional.class,
                    optional -> optional.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.SET, Nulls.SET)))
            .build();

    private ResultsFile() {}

    public static void write(Results results, Path file) throws IOException {
        Files.writeString(file, JSON.writeValueAsString(results) + "\n");
    }

    /** Throws an exception whose message says what is wrong with the file. */
    public static Results read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("there is no such file");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException("it is larger than 16 MiB, so it is no results file");
        }
        try {
            JsonNode tree = JSON.readTree(Files.readAllBytes(file));
            if (!tree.path("format").isInt() || tree.path("format").intValue() < 1) {
                throw new IOException("it has no format number, so `headgate perf` did not write it");
            }
            if (tree.path("format").intValue() > Results.FORMAT) {
                throw new IOException("it has format " + tree.path("format") + ", which needs a later Headgate");
            }
            Results results = JSON.treeToValue(tree, Results.class);
            // Written out again, it has only the keys that this release knows.
            Damage.check(results, JSON.valueToTree(results));
            return results;
        } catch (JacksonException e) {
            throw new IOException(describe(e), e);
        }
    }

    private static String describe(JacksonException problem) {
        if (problem.getPath().isEmpty()) {
            return "it is not JSON: " + problem.getOriginalMessage();
        }
        return problem.getPath().stream()
                .map(step -> step.getPropertyName() == null ? "" + step.getIndex() : step.getPropertyName())
                .collect(Collectors.joining(".", "", " is missing or of the wrong kind"));
    }
}
