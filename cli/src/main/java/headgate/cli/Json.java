package headgate.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON value in which whatever is missing reads as empty, so that a gateway of another release can be shown. */
record Json(
        Map<String, Json> fields,
        List<Json> items,
        @Nullable String scalar) {
    private static final Json NULL = new Json(Map.of(), List.of(), null);

    /** Throws {@link tools.jackson.core.JacksonException} for anything but JSON. */
    static Json parse(byte[] bytes) {
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), bytes)) {
            return parser.nextToken() == null ? NULL : read(parser);
        }
    }

    private static Json read(JsonParser parser) {
        if (parser.isExpectedStartObjectToken()) {
            Map<String, Json> fields = new LinkedHashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                fields.put(name, read(parser));
            }
            return new Json(fields, List.of(), null);
        }
        if (parser.isExpectedStartArrayToken()) {
            List<Json> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return new Json(Map.of(), items, null);
        }
        return parser.hasToken(JsonToken.VALUE_NULL) ? NULL : new Json(Map.of(), List.of(), parser.getString());
    }

    Json get(String name) {
        return fields.getOrDefault(name, NULL);
    }

    boolean has(String name) {
        return !get(name).equals(NULL);
    }

    String text() {
        return scalar == null ? "" : scalar;
    }

    String text(String name) {
        return get(name).text();
    }

    double number(String name) {
        return has(name) ? Double.parseDouble(text(name)) : 0;
    }

    boolean is(String name) {
        return text(name).equals("true");
    }
}
