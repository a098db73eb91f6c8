package headgate.core;

import headgate.core.http.FieldSink;
import headgate.core.http.Framing;
import headgate.core.upstream.Endpoint;
import headgate.limits.Ticket;
import java.nio.ByteBuffer;

/** What an engine does next for a {@link ProxyCall}. Any step may also end in {@link ProxyCall#failed}. */
public sealed interface Step {
    /** Read the whole request body into memory, and keep it for every attempt. Ends in {@link ProxyCall#bodyRead}. */
    record ReadBody(int length) implements Step {}

    /** Wait until the ticket is decided, watching for the client to leave. Ends in {@link ProxyCall#decided}. */
    record Wait(Ticket ticket) implements Step {}

    /**
     * Send the request as HTTP/1.1, and read the response head while the body is still being sent. Interim responses
     * other than 101 are dropped. Reports {@link ProxyCall#connected} and {@link ProxyCall#requestSent}, and ends in
     * {@link ProxyCall#responded}. Whenever it ends otherwise, the connection to the server is closed.
     */
    non-sealed interface Forward extends Step {
        Endpoint endpoint();

        String target();

        /** Gives every field, with Host and the one that frames the body. */
        void writeFields(FieldSink sink);

        Framing framing();

        /** True if the client waits for 100 Continue, which the engine sends once it has connected. */
        boolean expectsContinue();

        /** True if a kept-alive connection must not be used, since the last one turned out to be closed. */
        boolean needsNewConnection();

        /**
         * False if the request cannot be sent twice. Before such a request goes on a kept-alive connection, the engine
         * makes sure that the server has not closed it.
         */
        boolean replayable();

        /** Includes the TLS handshake. */
        long connectTimeoutNanos();

        /** From the end of the request to the whole response head. */
        long responseTimeoutNanos();

        /** For each wait on the server within a body, and for a tunnel that is silent both ways. */
        long stallTimeoutNanos();
    }

    /**
     * Pass the response on, flushing whenever the server has nothing more to read. Reports {@link
     * ProxyCall#serverFinished} and ends in {@link ProxyCall#finished}.
     */
    non-sealed interface Relay extends Step {
        /** Gives every field but Transfer-Encoding, which depends on the client's protocol. */
        void writeFields(FieldSink sink);

        Framing framing();

        /** The body's length where {@link #framing} is {@code LENGTH}. */
        long length();

        /** True if the server's connection can be used again, once both the request and the response are whole. */
        boolean keepsServer();

        /** True if the client's connection ends after this response. For HTTP/1 the fields say so too. */
        boolean closesClient();
    }

    /**
     * Pass the 101 on, then copy bytes both ways until either side closes. Ends in {@link ProxyCall#finished}.
     */
    non-sealed interface Tunnel extends Step {
        void writeFields(FieldSink sink);
    }

    /** Send the gateway's own answer. Ends in {@link ProxyCall#finished}. */
    non-sealed interface Reply extends Step {
        int status();

        String phrase();

        /** Gives every field, with Content-Length. */
        void writeFields(FieldSink sink);

        /** A new read-only view, empty for HEAD. */
        ByteBuffer body();

        /** True if the client's connection ends after this answer. For HTTP/1 the fields say so too. */
        boolean closesClient();
    }

    /** Cut the client and the server off, so that no part of a message looks whole. The call is over. */
    enum Abort implements Step {
        ABORT
    }

    /** The call is over. */
    enum Done implements Step {
        DONE
    }
}
