package headgate.core.http;

import org.jspecify.annotations.Nullable;

/** The HTTP version of a message. */
public enum Protocol {
    HTTP_1_0,
    HTTP_1_1,
    HTTP_2;

    /** What a start line's version means, or null if it is not HTTP/1. A later 1.x is read as 1.1 (RFC 9110, 2.5). */
    public static @Nullable Protocol ofStartLine(int major, int minor) {
        if (major != 1) {
            return null;
        }
        return minor == 0 ? HTTP_1_0 : HTTP_1_1;
    }
}
