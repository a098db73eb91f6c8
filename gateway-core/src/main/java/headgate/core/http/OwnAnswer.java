package headgate.core.http;

import java.nio.ByteBuffer;

/**
 * A whole response that the gateway makes itself.
 *
 * @param fields all of them but Connection
 */
public record OwnAnswer(int status, Fields fields, ByteBuffer body) {
    /** Adds the fields that every answer has. */
    public static OwnAnswer of(int status, Fields fields, ByteBuffer body, String requestId) {
        Fields all = sink -> {
            fields.forEach(sink);
            sink.add("X-Request-Id", requestId);
            if (status != 204) {
                sink.add("Content-Length", Integer.toString(body.remaining()));
            }
            sink.add("Date", HttpDate.now());
        };
        return new OwnAnswer(status, all, body);
    }

    public OwnAnswer withFields(Fields other) {
        return new OwnAnswer(status, other, body);
    }

    public OwnAnswer plus(String name, String value) {
        return withFields(sink -> {
            sink.add(name, value);
            fields.forEach(sink);
        });
    }

    /** Empty for an unusual status, which RFC 9112, section 4, allows. */
    public static String phraseOf(int status) {
        return switch (status) {
            case 200 -> "OK";
            case 204 -> "No Content";
            case 301 -> "Moved Permanently";
            case 302 -> "Found";
            case 303 -> "See Other";
            case 307 -> "Temporary Redirect";
            case 308 -> "Permanent Redirect";
            case 400 -> "Bad Request";
            case 401 -> "Unauthorized";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 405 -> "Method Not Allowed";
            case 408 -> "Request Timeout";
            case 410 -> "Gone";
            case 413 -> "Content Too Large";
            case 429 -> "Too Many Requests";
            case 431 -> "Request Header Fields Too Large";
            case 500 -> "Internal Server Error";
            case 501 -> "Not Implemented";
            case 502 -> "Bad Gateway";
            case 503 -> "Service Unavailable";
            case 504 -> "Gateway Timeout";
            default -> "";
        };
    }
}
