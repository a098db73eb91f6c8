package headgate.core.call;

import headgate.core.body.BodyPipe;
import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.OwnAnswer;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.ServerResponse;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.Http2Connections;
import headgate.core.upstream.Http2Wire;
import headgate.core.upstream.StreamLease;
import headgate.limits.Ticket;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an engine does next for a {@link ProxyCall}. Any step may also end in {@link ProxyCall#failed}. */
public sealed interface Step {
    /** Read the whole request body into memory, and keep it for every attempt. Ends in {@link ProxyCall#bodyRead}. */
    record ReadBody(int length) implements Step {}

    /**
     * Put the request's body into the pipe, reporting {@link ProxyCall#buffered}, until it has ended or the pipe is
     * full. Ends in {@link ProxyCall#bodyBuffered}. From then on the rest of the body goes into the pipe too, and what
     * comes out is uploaded as if the client were sending it.
     *
     * @param sendsContinue true if the client waits for 100 Continue
     */
    record BufferBody(BodyPipe pipe, boolean sendsContinue) implements Step {}

    /** Wait until the ticket is decided, watching for the client to leave. Ends in {@link ProxyCall#decided}. */
    record Wait(Ticket ticket) implements Step {}

    /**
     * Send the request, and read the response head while the body is still being sent. Interim responses
     * other than 101 are dropped. Reports {@link ProxyCall#connected} and {@link ProxyCall#requestSent}, and ends in
     * {@link ProxyCall#responded}. Whenever it ends otherwise, the connection to the server is closed.
     *
     * <p>To an {@linkplain Endpoint#isHttp2 HTTP/2 endpoint}: take a {@link #lease}, and wait until it is ready. Report
     * {@code connected}, send the head and {@link #uploadedBefore}, and go on with the body, reporting {@link
     * ProxyCall#uploaded(ByteBuffer)}. It ends in {@link ProxyCall#respondedHttp2}, or else the stream is reset. After
     * {@link Failure#NOT_PROCESSED} another Forward follows, so the client's body must outlast a failed one.
     */
    non-sealed interface Forward extends Step {
        Endpoint endpoint();

        /** The failure to report for what connecting threw, or the TLS handshake. */
        Failure connectFailure(Throwable cause);

        String target();

        /**
         * Gives every field. For HTTP/1.1 that includes Host and the one that frames the body. For HTTP/2 the names are
         * in lower case, and the engine adds only the four pseudo-fields.
         */
        void writeFields(FieldSink sink);

        /** HTTP/2's {@code :authority}. */
        String authority();

        /** A place on an HTTP/2 connection. If it fails to become ready, {@link #connectFailure} takes the cause. */
        <W extends Http2Wire> StreamLease<W> lease(Http2Connections<W> connections);

        /**
         * Every piece that has been reported as uploaded so far, to be sent again and not reported again. Ask once,
         * after {@code connected}. The engine itself remembers whether the body had ended, and its trailers.
         */
        List<ByteBuffer> uploadedBefore();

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
    }

    /**
     * Pass the response on, flushing whenever the server has nothing more to read. Reports {@link
     * ProxyCall#serverFinished} and ends in {@link ProxyCall#finished}.
     *
     * @param framing of the body that the client gets, where the response has that of the server's
     * @param pipe what the body must pass through, if anything. The server is read for as long as it has room.
     * @param closesClient true if the client's connection ends after this response
     */
    record Relay(
            ServerResponse response,
            Fields fields,
            Framing framing,
            @Nullable BodyPipe pipe,
            Protocol clientProtocol,
            boolean closesClient)
            implements Step {
        /** Gives every field but Transfer-Encoding, which depends on the client's protocol. */
        public void writeFields(FieldSink sink) {
            fields.forEach(sink);
            if (closesClient && clientProtocol != Protocol.HTTP_2) {
                sink.add("Connection", "close");
            }
        }

        /** The body's length where {@link #framing} is {@code LENGTH}. */
        public long length() {
            return response.length();
        }

        /** True if the server's connection can be used again, once both the request and the response are whole. */
        public boolean keepsServer() {
            return response.isPersistent();
        }
    }

    /**
     * Pass the 101 on, then copy bytes both ways until either side closes. Ends in {@link ProxyCall#finished}.
     */
    non-sealed interface Tunnel extends Step {
        void writeFields(FieldSink sink);
    }

    /**
     * Send the gateway's own answer. Ends in {@link ProxyCall#finished}.
     *
     * @param reason null for a route's redirect or fixed response
     * @param closesClient true if the client's connection ends after this answer
     * @param keepsAttempt true if the server is still working, and so keeps its permit. Once the answer is sent, or
     *     cannot be, end the client's exchange but not the call: wait for the response head as if the client had left.
     *     That ends in {@link ProxyCall#responded} or {@link ProxyCall#failed}, and either gives {@link Done}.
     */
    record Reply(
            @Nullable Reason reason,
            OwnAnswer answer,
            ClientRequest request,
            boolean closesClient,
            boolean keepsAttempt)
            implements Step {
        public int status() {
            return answer.status();
        }

        public String phrase() {
            return OwnAnswer.phraseOf(answer.status());
        }

        /** Gives every field, with Content-Length unless the status is 204. */
        public void writeFields(FieldSink sink) {
            if (closesClient && request.head().protocol() != Protocol.HTTP_2) {
                sink.add("Connection", "close");
            }
            answer.fields().forEach(sink);
        }

        /** A new read-only view, empty for HEAD. */
        public ByteBuffer body() {
            ByteBuffer body = answer.body().duplicate();
            return request.isHead() ? body.limit(0) : body;
        }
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
