package headgate.reactive.spring;

import headgate.reactive.client.ClientExchange;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.util.NetUtil;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpCookie;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.AbstractServerHttpRequest;
import org.springframework.http.server.reactive.SslInfo;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;

/** The URI, headers and cookies of a request, made when a filter first asks for any of them. */
final class ParsedRequest extends AbstractServerHttpRequest {
    private static final Pattern SCHEME_AND_AUTHORITY = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*://([^/?]*)");
    private static final Pattern AUTHORITY = Pattern.compile("[\\w.:\\[\\]-]+");

    /** What clients send and {@link URI} refuses: any other character, and a percent sign that starts no escape. */
    private static final Pattern ILLEGAL = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");

    private final ClientExchange client;
    private final Flux<DataBuffer> body;

    ParsedRequest(ClientExchange client, Flux<DataBuffer> body) {
        this(client, body, headersOf(client));
    }

    private ParsedRequest(ClientExchange client, Flux<DataBuffer> body, HttpHeaders headers) {
        super(HttpMethod.valueOf(client.method()), uriOf(client, headers.getFirst(HttpHeaders.HOST)), null, headers);
        this.client = client;
        this.body = body;
    }

    private static HttpHeaders headersOf(ClientExchange client) {
        HttpHeaders headers = new HttpHeaders();
        client.forEach(headers::add);
        return headers;
    }

    /** Escapes what a URI cannot hold. The server still gets the target as it was sent. */
    private static URI uriOf(ClientExchange client, @Nullable String host) {
        String scheme = client.socket().isSecure() ? "https://" : "http://";
        Matcher absolute = SCHEME_AND_AUTHORITY.matcher(client.target());
        boolean isAbsolute = absolute.find();
        String authority = isAbsolute ? absolute.group(1) : host;
        String rest = ILLEGAL.matcher(client.target().substring(isAbsolute ? absolute.end() : 0))
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
        if (authority == null || !AUTHORITY.matcher(authority).matches()) {
            authority = NetUtil.toSocketAddressString(client.socket().channel.localAddress());
        }
        try {
            return new URI(scheme + authority + (rest.startsWith("/") ? "" : "/") + rest);
        } catch (URISyntaxException e) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "The Host is not valid", e);
        }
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

    @Override
    public Flux<DataBuffer> getBody() {
        return body;
    }
}
