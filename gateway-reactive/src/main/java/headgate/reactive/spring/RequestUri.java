package headgate.reactive.spring;

import headgate.core.http.Syntax;
import headgate.reactive.client.ClientExchange;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.NetUtil;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** Turns a request's target into the URI that Spring needs, and back. */
final class RequestUri {
    private static final Pattern SCHEME_AND_AUTHORITY = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*://([^/?]*)");
    private static final String LEGAL_MARKS = "/?=&-._~!$'()*+,;:@";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private RequestUri() {}

    /** Never fails: what a URI cannot hold is escaped, and the local address stands in for a Host that is unfit. */
    static URI of(ClientExchange client) {
        String target = client.target();
        String authority = client.headers().get(HttpHeaderNames.HOST);
        if (!target.startsWith("/")) {
            Matcher absolute = SCHEME_AND_AUTHORITY.matcher(target);
            if (absolute.find()) {
                authority = absolute.group(1);
                target = target.substring(absolute.end());
            }
            target = target.startsWith("/") ? target : "/" + target;
        }
        String scheme = client.socket().isSecure() ? "https://" : "http://";
        String escaped = escape(target);
        if (authority != null && !authority.isEmpty() && Syntax.isAuthority(authority)) {
            try {
                return new URI(scheme + authority + escaped);
            } catch (URISyntaxException _) {
                // Such as brackets around what is no IPv6 address.
            }
        }
        return URI.create(
                scheme + NetUtil.toSocketAddressString(client.socket().channel.localAddress()) + escaped);
    }

    /**
     * The target for a URI that filters may have changed. A path or query that they left alone stays as it was sent.
     */
    static String target(String sent, URI original, URI changed) {
        boolean samePath = Objects.equals(original.getRawPath(), changed.getRawPath());
        boolean sameQuery = Objects.equals(original.getRawQuery(), changed.getRawQuery());
        int mark = sent.indexOf('?');
        int pathEnd = mark < 0 ? sent.length() : mark;
        URI ascii = samePath && sameQuery ? changed : URI.create(changed.toASCIIString());
        String path = StringUtils.hasLength(ascii.getRawPath()) ? ascii.getRawPath() : "/";
        String query = ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery();
        return (samePath ? sent.substring(0, pathEnd) : path) + (sameQuery ? sent.substring(pathEnd) : query);
    }

    private static String escape(String target) {
        StringBuilder escaped = null;
        for (int i = 0; i < target.length(); i++) {
            char c = target.charAt(i);
            if (!isLegal(target, i)) {
                escaped = escaped == null ? new StringBuilder().append(target, 0, i) : escaped;
                escaped.append('%').append(HEX.toHexDigits((byte) c));
            } else if (escaped != null) {
                escaped.append(c);
            }
        }
        return escaped == null ? target : escaped.toString();
    }

    private static boolean isLegal(String target, int at) {
        char c = target.charAt(at);
        if (c == '%') {
            return at + 2 < target.length()
                    && HexFormat.isHexDigit(target.charAt(at + 1))
                    && HexFormat.isHexDigit(target.charAt(at + 2));
        }
        return (c < 0x80 && Character.isLetterOrDigit(c)) || LEGAL_MARKS.indexOf(c) >= 0;
    }
}
