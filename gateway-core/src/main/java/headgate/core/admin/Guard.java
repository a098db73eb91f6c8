package headgate.core.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import headgate.core.config.Secret;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides who may use the admin port beyond its probes. */
final class Guard {
    enum Verdict {
        ALLOWED,
        NEEDS_TOKEN,
        OTHER_ORIGIN,
        OTHER_HOST
    }

    private static final Pattern BEARER = Pattern.compile("(?is)Bearer +(.+)");

    /** The names that nobody else's DNS can point at this machine: addresses, localhost and the configured one. */
    private final Pattern ownHost;

    Guard(InetSocketAddress address) {
        ownHost = Pattern.compile("(?i)(\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]|([a-z0-9.-]+\\.)?localhost|"
                + Pattern.quote(address.getHostString()) + ")(:\\d*)?");
    }

    /** @param page whether the request is for the dashboard's page, which holds no data and may be linked to */
    Verdict judge(Headers headers, List<Secret> tokens, boolean page) {
        boolean followsLink = page && "navigate".equals(headers.getFirst("Sec-Fetch-Mode"));
        if (!followsLink && fromAnotherOrigin(headers)) {
            return Verdict.OTHER_ORIGIN;
        }
        if (!tokens.isEmpty()) {
            return tokens.stream().anyMatch(token -> bears(headers, token)) ? Verdict.ALLOWED : Verdict.NEEDS_TOKEN;
        }
        // With DNS rebinding, a foreign page counts as our own origin. Only its Host shows that it is foreign.
        String host = headers.getFirst("Host");
        return host == null || ownHost.matcher(host).matches() ? Verdict.ALLOWED : Verdict.OTHER_HOST;
    }

    private static boolean fromAnotherOrigin(Headers headers) {
        String site = headers.getFirst("Sec-Fetch-Site");
        String origin = headers.getFirst("Origin");
        if (site != null) {
            // A page cannot set this field, and it stays true behind a proxy that rewrites Host.
            return !site.equals("same-origin") && !site.equals("none");
        }
        String host = headers.getFirst("Host");
        return origin != null
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
    }

    private static boolean bears(Headers headers, Secret token) {
        String authorization = headers.getFirst("Authorization");
        Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization);
        // The time of isEqual depends only on the length of its first argument, which the client knows.
        return bearer.matches()
                && MessageDigest.isEqual(
                        bearer.group(1).getBytes(ISO_8859_1),
                        token.reveal().strip().getBytes(UTF_8));
    }
}
