package headgate.core.config.yaml;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The project's headgate.schema.json. */
final class SchemaFile {
    static final YAMLMapper MAPPER = new YAMLMapper();
    private static final JsonNode ROOT = MAPPER.readTree(Path.of("../headgate.schema.json"));
    static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(ROOT);

    private SchemaFile() {}

    /** Every key of the schema, named as the reader names it in a file whose pool is {@code app}. */
    static Map<String, JsonNode> keys() {
        Map<String, JsonNode> keys = new TreeMap<>();
        collect(ROOT, "", keys);
        return keys;
    }

    private static void collect(JsonNode schema, String prefix, Map<String, JsonNode> keys) {
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            keys.put(prefix + property.getKey(), property.getValue());
            collect(property.getValue(), prefix + property.getKey() + ".", keys);
        }
        if (schema.has("$ref")) {
            collect(ROOT.at(schema.get("$ref").asString().substring(1)), prefix, keys);
        }
        if (schema.path("additionalProperties").isObject()) {
            collect(schema.get("additionalProperties"), prefix + "app.", keys);
        }
        if (schema.has("items")) {
            collect(schema.get("items"), prefix, keys);
        }
        schema.path("allOf").forEach(part -> collect(part, prefix, keys));
        schema.path("anyOf").forEach(part -> collect(part, prefix, keys));
    }
}
