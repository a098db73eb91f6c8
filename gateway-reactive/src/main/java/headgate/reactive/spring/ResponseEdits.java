package headgate.reactive.spring;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.NettyFields;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.http.support.Netty4HeadersAdapter;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** The headers and cookies of a response that filters have had their hands on. */
final class ResponseEdits {
    /** Netty refuses a name or value that could break out of its line. */
    private final io.netty.handler.codec.http.HttpHeaders lines = new DefaultHttpHeaders();

    final HttpHeaders headers = new HttpHeaders(new Netty4HeadersAdapter(lines));
    final MultiValueMap<String, ResponseCookie> cookies = new LinkedMultiValueMap<>();

    void add(Fields fields) {
        fields.forEach(lines::add);
    }

    /** The length that a filter's body is held to. */
    long declaredLength(String method, int status) {
        return isBodiless(method, status) ? ClientResponse.UNKNOWN_LENGTH : headers.getContentLength();
    }

    /** Makes the framing fields true of the body that will be sent, whatever the filters did to them. */
    ClientResponse toAnswer(
            ClientExchange client, @Nullable ClientResponse original, int status, long length, Inbox body) {
        cookies.values()
                .forEach(named -> named.forEach(cookie -> lines.add(HttpHeaders.SET_COOKIE, cookie.toString())));
        if (!lines.contains(HttpHeaders.DATE) && original == null) {
            headers.setDate(System.currentTimeMillis());
        }
        lines.remove(HttpHeaders.TRANSFER_ENCODING);
        boolean sameStatus = original != null && original.status() == status;
        String phrase = original != null && sameStatus
                ? original.phrase()
                : HttpResponseStatus.valueOf(status).reasonPhrase();
        Fields fields =
                sink -> NettyFields.copy(lines, (name, value) -> sink.add(name, FilteredHead.oneByteAChar(value)));
        if (original != null && sameStatus && original.isTunnel()) {
            return new ClientResponse(status, phrase, fields, length, true, body);
        }
        if (status < HttpResponseStatus.OK.code()) {
            throw new IllegalStateException("A filter set the interim status " + status);
        }
        long sentLength = frame(client.method(), status, length);
        boolean closes = (original != null ? original.closes() : !client.mayKeepAlive())
                || lines.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE, true)
                || (sentLength == ClientResponse.UNKNOWN_LENGTH && client.protocol() == Protocol.HTTP_1_0);
        if (client.protocol() == Protocol.HTTP_2) {
            List.of(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE, "Keep-Alive", "Proxy-Connection")
                    .forEach(lines::remove);
        } else if (closes) {
            lines.set(HttpHeaders.CONNECTION, "close");
        }
        return new ClientResponse(status, phrase, fields, sentLength, closes, body);
    }

    private long frame(String method, int status, long length) {
        if (isBodiless(method, status)) {
            if (status == HttpResponseStatus.NO_CONTENT.code()) {
                lines.remove(HttpHeaders.CONTENT_LENGTH);
            }
            return 0;
        }
        if (length == ClientResponse.UNKNOWN_LENGTH) {
            lines.remove(HttpHeaders.CONTENT_LENGTH);
        } else if (!lines.getAll(HttpHeaders.CONTENT_LENGTH).equals(List.of(Long.toString(length)))) {
            headers.setContentLength(length);
        }
        return length;
    }

    private static boolean isBodiless(String method, int status) {
        return method.equals("HEAD")
                || status == HttpResponseStatus.NO_CONTENT.code()
                || status == HttpResponseStatus.NOT_MODIFIED.code();
    }
}
