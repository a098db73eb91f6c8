package headgate.core.http;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The start of a path as the client knows it, and what a route has put in its place. Each is empty or starts with a
 * slash, and has none at its end.
 */
public record Prefix(String outer, String inner) {
    private static final String FIELD = "X-Forwarded-Prefix";
    private static final Pattern URL = Pattern.compile("((?:(?i:https?):)?//([^/?#]*+))(.*)", Pattern.DOTALL);
    private static final HexFormat ESCAPE = HexFormat.of().withUpperCase();

    /** A name may be the client's own, so it is escaped: a backslash could otherwise lead a browser to another host. */
    public static Prefix of(List<String> names, String inner) {
        StringBuilder outer = new StringBuilder();
        for (String name : names) {
            outer.append('/');
            for (int i = 0; i < name.length(); i++) {
                char c = name.charAt(i);
                if ((c < 0x80 && Character.isLetterOrDigit(c)) || "-._~!$&()*+=:@".indexOf(c) >= 0) {
                    outer.append(c);
                } else {
                    outer.append('%').append(ESCAPE.toHexDigits((byte) c));
                }
            }
        }
        return new Prefix(outer.toString(), inner);
    }

    /** Tells the server the prefix, after any that a trusted proxy has cut. */
    public Fields tellServer(Fields fields, ClientRequest request, Forwarding forwarding) {
        String whole = before(request, forwarding) + outer;
        return sink -> {
            fields.forEach((name, value) -> {
                if (!Syntax.isSameName(name, FIELD)) {
                    sink.add(name, value);
                }
            });
            if (!whole.isEmpty()) {
                sink.add(FIELD, whole);
            }
        };
    }

    /** Leads a response's Location back under the prefix. {@code serverHost} is how the server calls itself. */
    public Fields mapLocation(Fields fields, ClientRequest request, Forwarding forwarding, String serverHost) {
        return sink -> fields.forEach((name, value) -> sink.add(
                name, name.equalsIgnoreCase("Location") ? map(value, request, forwarding, serverHost) : value));
    }

    private String map(String location, ClientRequest request, Forwarding forwarding, String serverHost) {
        Matcher url = URL.matcher(location);
        if (!url.matches()) {
            return location.startsWith("/") ? mapPath(location, before(request, forwarding)) : location;
        }
        String authority = url.group(2);
        String path = url.group(3).startsWith("/") ? url.group(3) : "/" + url.group(3);
        String mapped = mapPath(path, before(request, forwarding));
        if (isSameSite(authority, request.host()) || isSameSite(authority, forwarding.host())) {
            return url.group(1) + mapped;
        }
        return isSameSite(authority, serverHost) && !mapped.startsWith("//") ? mapped : location;
    }

    private String mapPath(String path, String before) {
        // Where one prefix starts with the other, the longer one says which of the two the server meant.
        boolean hasInner = isUnder(path, inner);
        for (String known : List.of(before + outer, outer)) {
            if (isUnder(path, known) && !(hasInner && inner.length() > known.length())) {
                return path;
            }
        }
        String mapped = outer + (hasInner ? path.substring(inner.length()) : path);
        return outer.isEmpty() ? mapped.replaceFirst("^[/\\\\]*", "/") : mapped;
    }

    private static boolean isUnder(String path, String prefix) {
        return path.startsWith(prefix)
                && (path.length() == prefix.length() || "/?#;".indexOf(path.charAt(prefix.length())) >= 0);
    }

    private static boolean isSameSite(String authority, @Nullable String other) {
        return other != null && withoutUsualPort(authority).equalsIgnoreCase(withoutUsualPort(other));
    }

    private static String withoutUsualPort(String authority) {
        return authority.replaceFirst(":(80|443)$", "");
    }

    private static String before(ClientRequest request, Forwarding forwarding) {
        String claimed = forwarding.trusted() ? request.field(FIELD) : null;
        if (claimed == null) {
            return "";
        }
        return claimed.endsWith("/") ? claimed.substring(0, claimed.length() - 1) : claimed;
    }
}
