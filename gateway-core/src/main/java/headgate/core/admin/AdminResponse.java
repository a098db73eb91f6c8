package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A whole response of the admin port. */
record AdminResponse(int status, String type, String body, Map<String, String> fields) {

    static AdminResponse text(int status, String line) {
        return new AdminResponse(status, "text/plain; charset=utf-8", line + "\n", Map.of());
    }

    static AdminResponse json(int status, Consumer<JsonGenerator> content) {
        StringWriter body = new StringWriter();
        try (JsonGenerator json = Json.FACTORY.createGenerator(ObjectWriteContext.empty(), body)) {
            content.accept(json);
        }
        return new AdminResponse(status, "application/json", body + "\n", Map.of());
    }

    AdminResponse with(String field, String value) {
        Map<String, String> more = new HashMap<>(fields);
        more.put(field, value);
        return new AdminResponse(status, type, body, more);
    }

    void sendTo(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type);
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Cross-Origin-Resource-Policy", "same-origin");
        fields.forEach(headers::set);
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    /** Apart from the record, so that a probe does not load Jackson. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactory();
    }
}
