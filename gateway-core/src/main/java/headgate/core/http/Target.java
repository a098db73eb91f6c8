package headgate.core.http;

import org.jspecify.annotations.Nullable;

/**
 * A request target, never decoded.
 *
 * @param originForm the path and query as the server gets them, or {@code *}
 * @param authority the host of an absolute-form target, which overrules the Host field (RFC 9112, section 3.2.2)
 */
record Target(String originForm, @Nullable String authority) {
    /** Returns null for a target that a reverse proxy has no meaning for. */
    static @Nullable Target parse(String method, String raw) {
        if (!isLegal(raw)) {
            return null;
        }
        if (raw.startsWith("/") || (raw.equals("*") && method.equals("OPTIONS"))) {
            return new Target(raw, null);
        }
        if (!raw.regionMatches(true, 0, "http://", 0, 7) && !raw.regionMatches(true, 0, "https://", 0, 8)) {
            return null;
        }
        int start = raw.indexOf('/') + 2;
        int end = start;
        while (end < raw.length() && raw.charAt(end) != '/' && raw.charAt(end) != '?') {
            end++;
        }
        String rest = raw.substring(end);
        return start == end ? null : new Target(rest.startsWith("/") ? rest : "/" + rest, raw.substring(start, end));
    }

    /** Servers disagree on whether a path ends at '#', so it could hide the path from its route. */
    private static boolean isLegal(String raw) {
        boolean inPath = true;
        for (int i = 0; i < raw.length(); i++) {
            char c = raw.charAt(i);
            inPath &= c != '?';
            if (c <= ' ' || c == 0x7f || (c == '#' && inPath)) {
                return false;
            }
        }
        return true;
    }
}
