package headgate.reactive.spring;

import headgate.core.http.FieldSink;
import headgate.core.http.Protocol;
import headgate.core.http.RequestHead;
import headgate.reactive.client.ClientExchange;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;

/** The head of a request that a filter has changed, as the core sees it. */
record FilteredHead(ClientExchange client, SpringRequest original, ServerHttpRequest changed) implements RequestHead {
    @Override
    public String method() {
        return changed.getMethod().name();
    }

    @Override
    public String target() {
        URI uri = changed.getURI();
        if (uri.equals(original.getURI())) {
            return client.target();
        }
        URI ascii = URI.create(uri.toASCIIString());
        String path = StringUtils.hasLength(ascii.getRawPath()) ? ascii.getRawPath() : "/";
        return ascii.getRawQuery() == null ? path : path + "?" + ascii.getRawQuery();
    }

    @Override
    public Protocol protocol() {
        return client.protocol();
    }

    @Override
    public boolean streamContinues() {
        return client.streamContinues();
    }

    @Override
    public void forEach(FieldSink sink) {
        changed.getHeaders().forEach((name, values) -> values.forEach(value -> sink.add(name, oneByteAChar(value))));
    }

    /** Text beyond Latin-1 can only be a filter's own, and goes out as UTF-8. Its low bytes alone might end a line. */
    static String oneByteAChar(String value) {
        return value.chars().allMatch(c -> c <= 0xFF)
                ? value
                : new String(value.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }
}
