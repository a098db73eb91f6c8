package headgate.core.call;

import headgate.core.http.Reason;
import org.jspecify.annotations.Nullable;

/** What went wrong on a socket. Telling these apart is an engine's only judgement. */
public enum Failure {
    /** No connection to the server was made. */
    CONNECT_FAILED(Reason.CONNECT_FAILED, true),
    /** The server's certificate is not trusted, has expired or is for another name. */
    BAD_CERTIFICATE(Reason.BAD_CERTIFICATE, true),
    /** The TLS handshake with the server failed in another way. */
    TLS_FAILED(Reason.TLS_FAILED, true),
    CONNECT_TIMEOUT(Reason.CONNECT_TIMEOUT, true),
    /** The server closed or reset the connection before the first byte of its response, or within the body. */
    SERVER_CLOSED(Reason.SERVER_CLOSED, true),
    /** An HTTP/2 server reset the stream, and keeps the connection. */
    STREAM_RESET(Reason.SERVER_CLOSED, true),
    /**
     * An HTTP/2 server is known not to have acted on the request: its GOAWAY names an earlier stream, it sent
     * REFUSED_STREAM, or the stream could not be opened.
     */
    NOT_PROCESSED(Reason.STREAM_REFUSED, true),
    WRONG_PROTOCOL(Reason.WRONG_PROTOCOL, true),
    /** The response is not HTTP, or its head was cut short. */
    BAD_RESPONSE(Reason.BAD_RESPONSE, true),
    /** The server sent no response head in time, or stalled while reading or sending a body. */
    SERVER_TIMEOUT(Reason.RESPONSE_TIMEOUT, true),
    /** The time that the client allowed has run out, which says nothing about the server. */
    DEADLINE_EXCEEDED(Reason.DEADLINE_EXCEEDED, false),
    CLIENT_GONE(null, false),
    /** The client sent or took a body too slowly. */
    CLIENT_TIMEOUT(Reason.CLIENT_TIMEOUT, false),
    /** The request's body was malformed. */
    BAD_REQUEST(Reason.BAD_REQUEST, false),
    BODY_TOO_LARGE(Reason.BODY_TOO_LARGE, false),
    /** No thread was free to run the call. */
    THREADS_EXHAUSTED(Reason.THREADS_EXHAUSTED, false),
    /** The memory budget has no room for what the call holds. */
    MEMORY_EXHAUSTED(Reason.MEMORY_EXHAUSTED, false),
    /** A {@link headgate.core.body.BodyPipe} is broken. */
    SPILL_FAILED(Reason.SPILL_FAILED, false),
    /** This process could not open a socket, which says nothing about the server. */
    OUT_OF_SOCKETS(Reason.TOO_MANY_CONNECTIONS, false);

    /** RFC 9113, section 7. */
    private static final int REFUSED_STREAM = 0x7;

    /** What to answer, or null if the client has gone. */
    final @Nullable Reason reason;

    final boolean serversFault;

    Failure(@Nullable Reason reason, boolean serversFault) {
        this.reason = reason;
        this.serversFault = serversFault;
    }

    /** The failure for an HTTP/2 server's RST_STREAM before the end of its response. */
    public static Failure ofReset(long errorCode) {
        return errorCode == REFUSED_STREAM ? NOT_PROCESSED : STREAM_RESET;
    }

    /** True if another address of the same server may do better. A family that this host lacks has no local ports. */
    boolean isOfAddress() {
        return this == CONNECT_FAILED || this == CONNECT_TIMEOUT || this == OUT_OF_SOCKETS;
    }
}
