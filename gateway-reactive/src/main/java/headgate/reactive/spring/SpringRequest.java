package headgate.reactive.spring;

import headgate.reactive.client.ClientExchange;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.RequestPath;
import org.springframework.http.server.reactive.AbstractServerHttpRequest;
import org.springframework.http.server.reactive.SslInfo;
import org.springframework.http.support.Netty4HeadersAdapter;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** A client's request as Spring sees it. */
final class SpringRequest extends AbstractServerHttpRequest {
    /** Most requests are forwarded with nobody asking for their URI, so it is parsed on demand. */
    private static final URI UNPARSED = URI.create("");

    private final ClientExchange client;
    private final InboxFlux body;
    private @Nullable URI uri;
    private @Nullable RequestPath path;

    SpringRequest(ClientExchange client) {
        super(
                HttpMethod.valueOf(client.method()),
                UNPARSED,
                null,
                new HttpHeaders(new Netty4HeadersAdapter(client.headers())));
        this.client = client;
        this.body = new InboxFlux(client, client.body());
    }

    @Override
    public URI getURI() {
        if (uri == null) {
            uri = RequestUri.of(client);
        }
        return uri;
    }

    @Override
    public RequestPath getPath() {
        if (path == null) {
            path = RequestPath.parse(getURI(), null);
        }
        return path;
    }

    @Override
    public InboxFlux getBody() {
        return body;
    }

    @Override
    public InetSocketAddress getLocalAddress() {
        return client.socket().channel.localAddress();
    }

    @Override
    public InetSocketAddress getRemoteAddress() {
        return client.socket().clientAddress();
    }

    /** Names the request in Spring's log lines. */
    @Override
    protected String initId() {
        return Integer.toHexString(ThreadLocalRandom.current().nextInt());
    }

    @Override
    protected MultiValueMap<String, HttpCookie> initCookies() {
        MultiValueMap<String, HttpCookie> cookies = new LinkedMultiValueMap<>();
        for (String line : getHeaders().getOrEmpty(HttpHeaders.COOKIE)) {
            ServerCookieDecoder.LAX
                    .decodeAll(line)
                    .forEach(cookie -> cookies.add(cookie.name(), new HttpCookie(cookie.name(), cookie.value())));
        }
        return cookies;
    }

    /** The proxy port asks for no client certificates. */
    @Override
    protected @Nullable SslInfo initSslInfo() {
        return null;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Spring's.
    public <T> T getNativeRequest() {
        return (T) client;
    }
}
