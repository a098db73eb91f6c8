package headgate.loom.undertow;

import headgate.core.http.ClientRequest;
import headgate.core.http.Protocol;
import headgate.loom.client.ClientExchange;
import headgate.loom.client.SentHead;
import headgate.loom.io.FieldList;
import io.undertow.server.ConnectionSSLSessionInfo;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.BadRequestException;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import io.undertow.util.ParameterLimitException;
import io.undertow.util.Protocols;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.xnio.ssl.SslConnection;

/** Shows a request to Undertow's handlers, and reads back what they have changed. */
final class HandledRequest {
    /**
     * A percent sign that stays as it is in the path that handlers see: a stray one, or the escape of a control or of
     * one of {@code % / ? # ;}. Decoded, these would change the meaning of a rewritten path.
     */
    private static final Pattern KEPT_PERCENT =
            Pattern.compile("%(?=25|2f|3f|23|3b|[01]|7f|(?![0-9a-f]{2}))", Pattern.CASE_INSENSITIVE);

    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?![0-9a-fA-F]{2})");

    private final SentHead sent;
    private final HttpServerExchange undertow;
    private final String target;
    private final String rawPath;
    private final String query;
    private final String shownPath;

    HandledRequest(ClientExchange exchange, ClientRequest request) throws ParameterLimitException, BadRequestException {
        sent = exchange.head();
        undertow = exchange.undertow;
        target = request.originForm();
        int mark = target.indexOf('?');
        rawPath = mark < 0 ? target : target.substring(0, mark);
        query = mark < 0 ? "" : target.substring(mark + 1);

        boolean plain = isPlain(rawPath);
        if (!plain || !query.isEmpty()) {
            decode();
        }
        shownPath = plain ? rawPath : normalise(undertow.getRequestPath());
        undertow.setRequestPath(shownPath).setRelativePath(shownPath);
        undertow.setRequestURI(rawPath).setQueryString(query);
        undertow.setRequestMethod(Methods.fromString(sent.method()));
        undertow.setProtocol(
                switch (sent.protocol()) {
                    case HTTP_1_0 -> Protocols.HTTP_1_0;
                    case HTTP_1_1 -> Protocols.HTTP_1_1;
                    case HTTP_2 -> Protocols.HTTP_2_0;
                });
        HeaderMap fields = undertow.getRequestHeaders();
        fields.clear();
        sent.forEach((name, value) -> ClientExchange.addJoining(fields, name, value));
        if (request.host() != null) {
            fields.put(Headers.HOST, request.host());
        }
        undertow.setSourceAddress(exchange.client.address());
        if (exchange.client.connection().peer().secure()) {
            undertow.setRequestScheme("https");
        }
        if (exchange.client.link().channel() instanceof SslConnection tls) {
            undertow.getConnection().setSslSessionInfo(new ConnectionSSLSessionInfo(tls, null));
        }
    }

    /** True if neither decoding nor normalising would change it. */
    private static boolean isPlain(String path) {
        for (int i = 0; i < path.length(); i++) {
            char c = path.charAt(i);
            boolean startsName = i > 0 && path.charAt(i - 1) == '/';
            if (c <= ' ' || c >= 0x7f || c == '%' || c == ';' || (startsName && (c == '/' || c == '.'))) {
                return false;
            }
        }
        return true;
    }

    /** Has Undertow decode the path, and read the parameters. */
    private void decode() throws ParameterLimitException, BadRequestException {
        String path = KEPT_PERCENT
                .matcher(escape(rawPath, StandardCharsets.ISO_8859_1))
                .replaceAll("%25");
        String decodable = path + "?" + STRAY_PERCENT.matcher(query).replaceAll("%25");
        Connectors.setExchangeRequestPath(
                undertow, decodable, "UTF-8", true, false, new StringBuilder(), Integer.MAX_VALUE);
    }

    /** As routes see it, so that neither {@code //admin} nor {@code /a/../admin} gets past a handler. */
    private static String normalise(String path) {
        if (!path.startsWith("/")) {
            return path;
        }
        List<String> names = new ArrayList<>();
        for (String name : path.split("/", -1)) {
            if (name.equals("..") && !names.isEmpty()) {
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".") && !name.equals("..")) {
                names.add(name);
            }
        }
        return "/" + String.join("/", names) + (path.endsWith("/") && !names.isEmpty() ? "/" : "");
    }

    /** The request as the handlers have left it. */
    SentHead head() {
        HeaderMap map = undertow.getRequestHeaders();
        FieldList fields = new FieldList();
        for (HeaderValues values : map) {
            HttpString name = values.getHeaderName();
            if (!name.equals(Headers.CONTENT_LENGTH) && !name.equals(Headers.TRANSFER_ENCODING)) {
                for (int i = 0; i < values.size(); i++) {
                    fields.add(name.toString(), values.get(i));
                }
            }
        }
        // The body's framing stays the client's, unless a handler has decoded the body and so changed its length.
        boolean decoded = sent.fields().first("Content-Encoding") != null && !map.contains(Headers.CONTENT_ENCODING);
        boolean chunked = sent.fields().first("Transfer-Encoding") != null || (decoded && sent.length() > 0);
        if (chunked && sent.protocol() != Protocol.HTTP_2) {
            fields.add("Transfer-Encoding", "chunked");
        } else if (!chunked && sent.length() >= 0) {
            fields.add("Content-Length", Long.toString(sent.length()));
        }
        String method = undertow.getRequestMethod().toString();
        return new SentHead(method, target(), sent.protocol(), fields, sent.streamContinues());
    }

    private String target() {
        boolean samePath = undertow.getRequestPath().equals(shownPath);
        boolean sameQuery = undertow.getQueryString().equals(query);
        if (samePath && sameQuery) {
            return target;
        }
        String path = samePath ? rawPath : escape(undertow.getRequestPath(), StandardCharsets.UTF_8);
        if (sameQuery) {
            return path + target.substring(rawPath.length());
        }
        String changed = escape(undertow.getQueryString(), StandardCharsets.UTF_8);
        return changed.isEmpty() ? path : path + "?" + changed;
    }

    /** Escapes what a target cannot hold, and nothing else. */
    private static String escape(String text, Charset charset) {
        StringBuilder escaped = new StringBuilder();
        for (byte b : text.getBytes(charset)) {
            if (b > ' ' && b != 0x7f) {
                escaped.append((char) b);
            } else {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return escaped.toString();
    }
}
