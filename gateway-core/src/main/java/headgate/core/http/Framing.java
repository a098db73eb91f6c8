package headgate.core.http;

/** How the end of a body is known on the connection to a server. */
public enum Framing {
    NONE,
    LENGTH,
    CHUNKED,
    /** Responses only. */
    UNTIL_CLOSE
}
