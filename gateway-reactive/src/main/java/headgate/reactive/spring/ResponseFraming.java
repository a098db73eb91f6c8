package headgate.reactive.spring;

import headgate.core.http.Fields;
import headgate.core.http.HttpDate;
import headgate.core.http.Protocol;
import headgate.reactive.client.ClientExchange;
import headgate.reactive.client.ClientResponse;
import headgate.reactive.io.Inbox;
import headgate.reactive.io.NettyFields;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a response's framing and connection fields true of what will be sent, whatever filters did to them. */
record ResponseFraming(ClientExchange client, HttpHeaders lines, int status) {
    private static final List<String> HTTP1_ONLY = List.of("Connection", "Upgrade", "Keep-Alive", "Proxy-Connection");

    /** {@code original} is the answer of the request's call, if it made one. */
    ClientResponse finish(@Nullable ClientResponse original, long length, Inbox body) {
        lines.remove(HttpHeaderNames.TRANSFER_ENCODING);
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
        if (!lines.contains(HttpHeaderNames.DATE)) {
            lines.add("Date", HttpDate.now());
        }
        long sentLength = declare(length);
        boolean closes = (original != null ? original.closes() : !client.mayKeepAlive())
                || lines.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE, true)
                || (sentLength == ClientResponse.UNKNOWN_LENGTH && client.protocol() == Protocol.HTTP_1_0);
        if (client.protocol() == Protocol.HTTP_2) {
            HTTP1_ONLY.forEach(lines::remove);
        } else if (closes) {
            lines.set("Connection", "close");
        }
        return new ClientResponse(status, phrase, fields, sentLength, closes, body);
    }

    private long declare(long length) {
        if (isBodiless(client.method(), status)) {
            if (status == HttpResponseStatus.NO_CONTENT.code()) {
                lines.remove(HttpHeaderNames.CONTENT_LENGTH);
            }
            return 0;
        }
        if (length == ClientResponse.UNKNOWN_LENGTH) {
            lines.remove(HttpHeaderNames.CONTENT_LENGTH);
        } else if (!lines.getAll(HttpHeaderNames.CONTENT_LENGTH).equals(List.of(Long.toString(length)))) {
            lines.set("Content-Length", Long.toString(length));
        }
        return length;
    }

    static boolean isBodiless(String method, int status) {
        return method.equals("HEAD")
                || status == HttpResponseStatus.NO_CONTENT.code()
                || status == HttpResponseStatus.NOT_MODIFIED.code();
    }
}
