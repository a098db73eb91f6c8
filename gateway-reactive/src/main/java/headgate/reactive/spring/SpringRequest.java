package headgate.reactive.spring;

import headgate.reactive.client.ClientExchange;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.RequestPath;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.MultiValueMap;
import reactor.core.publisher.Flux;

/** A client's request as Spring sees it. Nothing is parsed or copied until a filter asks for it. */
final class SpringRequest implements ServerHttpRequest {
    private final ClientExchange client;
    private @Nullable InboxFlux body;
    private @Nullable ParsedRequest parsed;

    SpringRequest(ClientExchange client) {
        this.client = client;
    }

    ParsedRequest parsed() {
        if (parsed == null) {
            parsed = new ParsedRequest(client, getBody());
        }
        return parsed;
    }

    /** True unless a filter has read the body. */
    boolean hasItsBody() {
        return body == null || body.isUntouched(client.body());
    }

    @Override
    public Flux<DataBuffer> getBody() {
        if (body == null) {
            body = new InboxFlux(client, client.body());
        }
        return body;
    }

    @Override
    public HttpMethod getMethod() {
        return HttpMethod.valueOf(client.method());
    }

    @Override
    public InetSocketAddress getLocalAddress() {
        return client.socket().channel.localAddress();
    }

    @Override
    public InetSocketAddress getRemoteAddress() {
        return client.socket().channel.remoteAddress();
    }

    @Override
    public String getId() {
        return parsed().getId();
    }

    @Override
    public URI getURI() {
        return parsed().getURI();
    }

    @Override
    public RequestPath getPath() {
        return parsed().getPath();
    }

    @Override
    public MultiValueMap<String, String> getQueryParams() {
        return parsed().getQueryParams();
    }

    @Override
    public HttpHeaders getHeaders() {
        return parsed().getHeaders();
    }

    @Override
    public MultiValueMap<String, HttpCookie> getCookies() {
        return parsed().getCookies();
    }

    @Override
    public Map<String, Object> getAttributes() {
        return parsed().getAttributes();
    }
}
