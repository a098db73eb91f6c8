package headgate.core.upstream;

/** An engine's end of one HTTP/2 connection to a server. No method may block, and none is called under a lock. */
public interface Http2Wire {
    /** Starts to connect. What follows is reported to the {@link Http2Connection} that this wire was made for. */
    void dial();

    /** Sends a PING. */
    void ping();

    /** Stops connecting, or closes the connection and fails any streams on it. It may come before {@link #dial}. */
    void close();
}
