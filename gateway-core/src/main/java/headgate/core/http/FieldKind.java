package headgate.core.http;

/**
 * The fields that a proxy treats specially. Every line passes through here, so names are told apart by length first.
 */
enum FieldKind {
    HOST,
    CONTENT_LENGTH,
    TRANSFER_ENCODING,
    CONNECTION,
    UPGRADE,
    TE,
    KEEP_ALIVE,
    /** The other fields that stop at a proxy (RFC 9110, section 7.6.1). */
    HOP_BY_HOP,
    AUTHORIZATION,
    EXPECT,
    COOKIE,
    DATE,
    CONTENT_TYPE,
    REQUEST_ID,
    FORWARDED_FOR,
    FORWARDED_PROTO,
    FORWARDED_HOST,
    /** The other claims about the client that only a trusted proxy may make. */
    FORWARDING,
    OTHER;

    static FieldKind of(String name) {
        FieldKind kind = switch (name.length()) {
            case 2 -> is(name, "te") ? TE : OTHER;
            case 4 -> is(name, "host") ? HOST : is(name, "date") ? DATE : OTHER;
            case 6 -> is(name, "cookie") ? COOKIE : is(name, "expect") ? EXPECT : OTHER;
            case 7 -> is(name, "upgrade") ? UPGRADE : OTHER;
            case 9 -> is(name, "forwarded") ? FORWARDING : OTHER;
            case 10 -> is(name, "connection") ? CONNECTION : is(name, "keep-alive") ? KEEP_ALIVE : OTHER;
            case 12 -> is(name, "content-type") ? CONTENT_TYPE : is(name, "x-request-id") ? REQUEST_ID : OTHER;
            case 13 -> is(name, "authorization") ? AUTHORIZATION : OTHER;
            case 14 -> is(name, "content-length") ? CONTENT_LENGTH : is(name, "http2-settings") ? HOP_BY_HOP : OTHER;
            case 15 -> is(name, "x-forwarded-for") ? FORWARDED_FOR : OTHER;
            case 16 ->
                is(name, "x-forwarded-host") ? FORWARDED_HOST : is(name, "proxy-connection") ? HOP_BY_HOP : OTHER;
            case 17 ->
                is(name, "transfer-encoding")
                        ? TRANSFER_ENCODING
                        : is(name, "x-forwarded-proto") ? FORWARDED_PROTO : OTHER;
            case 18 -> is(name, "proxy-authenticate") ? HOP_BY_HOP : OTHER;
            case 19 -> is(name, "proxy-authorization") ? HOP_BY_HOP : OTHER;
            default -> OTHER;
        };
        return kind == OTHER && isForwarding(name) ? FORWARDING : kind;
    }

    private static boolean is(String name, String known) {
        return name.equalsIgnoreCase(known);
    }

    /** Servers in the CGI tradition read an underscore as a hyphen, so that spelling makes the same claim. */
    private static boolean isForwarding(String name) {
        if (name.isEmpty() || (name.charAt(0) | 0x20) != 'x') {
            return false;
        }
        String hyphenated = name.replace('_', '-');
        return hyphenated.regionMatches(true, 0, "x-forwarded-", 0, 12) || is(hyphenated, "x-real-ip");
    }
}
