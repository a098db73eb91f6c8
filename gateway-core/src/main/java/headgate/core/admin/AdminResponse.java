package headgate.core.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A whole response of the admin port. */
record AdminResponse(int status, String type, Body body, Map<String, String> fields) {
    /** Sends the status, with whatever fields describe the content, and then the content. */
    interface Body {
        void send(int status, HttpExchange exchange) throws IOException;
    }

    AdminResponse(int status, String type, String text, Map<String, String> fields) {
        this(status, type, (code, exchange) -> send(code, text.getBytes(UTF_8), exchange), fields);
    }

    /** Content that is held compressed, and is expanded as it is sent to a client that does not take gzip. */
    static AdminResponse gzipped(String type, byte[] compressed) {
        Body body = (status, exchange) -> {
            String accepted = exchange.getRequestHeaders().getFirst("Accept-Encoding");
            if (accepted != null && accepted.matches("(?i)(.*[ ,])?gzip *(,.*)?")) {
                exchange.getResponseHeaders().set("Content-Encoding", "gzip");
                send(status, compressed, exchange);
                return;
            }
            try (InputStream text = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
                // The last four bytes of gzip are the length of its content.
                int length = ByteBuffer.wrap(compressed)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getInt(compressed.length - 4);
                exchange.sendResponseHeaders(status, length);
                text.transferTo(exchange.getResponseBody());
            }
        };
        return new AdminResponse(200, type, body, Map.of());
    }

    private static void send(int status, byte[] bytes, HttpExchange exchange) throws IOException {
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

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
            body.send(status, exchange);
        }
    }

    /** Apart from the record, so that a probe does not load Jackson. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactory();
    }
}
