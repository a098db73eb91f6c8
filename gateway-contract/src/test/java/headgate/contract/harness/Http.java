package headgate.contract.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Random;

/** HTTP/1.1 messages as text. Here and in the whole suite, one character stands for one byte. */
public final class Http {
    public static final String HOST = "shop.test";
    public static final String CHUNKED = "Transfer-Encoding: chunked";
    public static final String LAST_CHUNK = "0\r\n\r\n";

    private Http() {}

    /** A head with exactly these lines. */
    public static String head(String startLine, String... fields) {
        StringBuilder head = new StringBuilder(startLine).append("\r\n");
        for (String field : fields) {
            head.append(field).append("\r\n");
        }
        return head.append("\r\n").toString();
    }

    /** A request head with a Host. */
    public static String request(String method, String target, String... fields) {
        return head(method + " " + target + " HTTP/1.1\r\nHost: " + HOST, fields);
    }

    public static String get(String target, String... fields) {
        return request("GET", target, fields);
    }

    public static String post(String target, String body) {
        return request("POST", target, length(body.length())) + body;
    }

    /** A response head. */
    public static String status(int status, String... fields) {
        return head("HTTP/1.1 " + status + " Scripted", fields);
    }

    public static String ok(String body) {
        return status(200, length(body.length())) + body;
    }

    public static String length(long length) {
        return "Content-Length: " + length;
    }

    public static String chunk(String data) {
        return Integer.toHexString(data.length()) + "\r\n" + data + "\r\n";
    }

    /** Bytes of every value, the same for the same length. */
    public static String noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }

    /** Stands for a long body in an assertion, so that a failure prints a line and not megabytes. */
    public static String digest(String body) {
        return body.length() + " bytes, hash " + body.hashCode();
    }
}
