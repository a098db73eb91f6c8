package headgate.core.http;

import java.time.Duration;

/** The bounds that are not in the file, kept here so that both engines agree. */
public final class WireLimits {
    /** Field lines in one head. */
    public static final int MAX_FIELDS = 1000;

    public static final int MAX_RESPONSE_HEAD = 64 * 1024;

    /** A body up to this size is held in memory, so that a slow client does not hold a permit. */
    public static final int READ_AHEAD = 64 * 1024;

    /** Open streams on one HTTP/2 connection. */
    public static final int MAX_STREAMS = 128;

    /** Streams that an HTTP/2 client may reset within {@link #RESET_WINDOW} before it is told to go away. */
    public static final int MAX_RESETS = 200;

    public static final Duration RESET_WINDOW = Duration.ofSeconds(30);

    /** How long an unwanted upload is read and dropped, since closing on unread bytes can destroy our answer. */
    public static final Duration LINGER = Duration.ofSeconds(2);

    public static final int ACCEPT_BACKLOG = 4096;

    private WireLimits() {}
}
