package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.Framing;
import headgate.core.http.Problem;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.Trailers;
import headgate.core.http.WireLimits;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2HeadersStreamSinkChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.util.HeaderMap;
import io.undertow.util.HttpString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One stream of an HTTP/2 connection. It is made on the I/O thread, and only that thread touches the channels. */
final class Http2Exchange implements Exchange {
    private final Http2Connection connection;
    private final Http2StreamSourceChannel request;
    private final Http2HeadersStreamSinkChannel response;
    private final Http2Head head;
    private final Inlet inlet;
    private final Outlet outlet;

    private volatile Fields requestTrailers = Body.NO_TRAILERS;
    private volatile @Nullable HeaderMap responseTrailers;
    private volatile @Nullable Thread watcher;
    private volatile boolean closed;
    private volatile boolean answered;
    private boolean headPending;

    private boolean lingering;
    private long lingerDeadline;

    Http2Exchange(Http2Connection connection, Http2StreamSourceChannel request, Http2Head head) {
        this.connection = connection;
        this.request = request;
        this.response = request.getResponseChannel();
        this.head = head;
        inlet = new Inlet(loop(), request, false);
        outlet = new Outlet(loop(), response, false);
        response.setTrailersProducer(this::responseTrailers);
        if (head.streamContinues()) {
            request.setTrailersHandler(trailers -> requestTrailers = new HeaderMapFields(trailers));
            inlet.listen(this::arrived);
        }
    }

    @Override
    public String method() {
        return head.method();
    }

    @Override
    public String target() {
        return head.target();
    }

    @Override
    public Protocol protocol() {
        return Protocol.HTTP_2;
    }

    @Override
    public boolean streamContinues() {
        return head.streamContinues();
    }

    @Override
    public void forEach(FieldSink sink) {
        head.fields().forEach(sink);
    }

    @Override
    public ClientConnection connection() {
        return connection.client;
    }

    @Override
    public Loop loop() {
        return connection.link.loop;
    }

    @Override
    public Inlet inlet() {
        return inlet;
    }

    @Override
    public Outlet outlet() {
        return outlet;
    }

    @Override
    public boolean gone() {
        return closed || inlet.broken();
    }

    @Override
    public void wakeWhenGone(Thread thread) {
        watcher = thread;
    }

    @Override
    public Body unsizedBody(Incoming in) {
        return new Body.Unsized(in, sink -> requestTrailers.forEach(sink));
    }

    @Override
    public void sendContinue() {
        loop().execute(() -> {
            HeaderMap status = new HeaderMap().put(Http2Channel.STATUS, "100");
            try {
                new Http2HeadersStreamSinkChannel(connection.channel, request.getStreamId(), status).flush();
            } catch (IOException e) {
                closed();
            }
        });
    }

    @Override
    public void addHead(int status, String phrase, Fields fields, Framing framing, boolean closes) {
        HeaderMap sent = response.getHeaders().put(Http2Channel.STATUS, status);
        fields.forEach((name, value) -> sent.add(new HttpString(name), value));
        headPending = true;
        if (connection.channel.getInitialSendWindowSize() == 0) {
            // Undertow would hold the head back with the body, though only a body needs a window.
            loop().execute(this::flushHead);
        }
    }

    @Override
    public void addBody(ByteBuffer piece) {
        headPending = false;
        outlet.add(piece);
    }

    @Override
    public boolean flush() {
        if (headPending) {
            headPending = false;
            outlet.nudge();
        }
        return outlet.flush();
    }

    @Override
    public void endResponse(Fields trailers) {
        HeaderMap sent = new HeaderMap();
        Trailers.copy(trailers, (name, value) -> sent.add(new HttpString(name), value));
        responseTrailers = sent;
        answered = true;
        outlet.end();
    }

    @Override
    public void finish() {
        loop().execute(this::linger);
    }

    @Override
    public void abort() {
        loop().execute(() -> end(Http2Channel.ERROR_INTERNAL_ERROR));
    }

    /** Answers with no call, as an HTTP/1 connection does for a head that it will not parse. */
    void refuse(Reason reason) {
        Problem problem = Problem.of(reason);
        String id = Forwarding.newRequestId();
        addHead(reason.status(), reason.phrase(), sink -> problem.writeFields(sink, id, false), Framing.LENGTH, false);
        if (!method().equals("HEAD")) {
            addBody(problem.body());
        }
        endResponse(Body.NO_TRAILERS);
        finish();
    }

    boolean answered() {
        return answered;
    }

    /** False once the client may count this stream as closed. */
    boolean isOpen() {
        return !closed && !answered;
    }

    /** The client has reset the stream, or the connection has closed. */
    void closed() {
        closed = true;
        outlet.closed();
        inlet.closed();
        LockSupport.unpark(watcher);
    }

    void sweep(long now) {
        if (lingering && (isSettled() || now - lingerDeadline >= 0)) {
            end(outlet.drained() ? Http2Channel.ERROR_NO_ERROR : Http2Channel.ERROR_INTERNAL_ERROR);
        }
    }

    private void flushHead() {
        try {
            response.flush();
        } catch (IOException e) {
            closed();
        }
    }

    private @Nullable HeaderMap responseTrailers() {
        return responseTrailers;
    }

    private void arrived() {
        if (lingering) {
            inlet.discard();
        } else if (gone()) {
            LockSupport.unpark(watcher);
        }
    }

    /** An unwanted upload is read for a while, since some clients take a reset for the loss of the response. */
    private void linger() {
        lingering = true;
        lingerDeadline = System.nanoTime() + WireLimits.LINGER.toNanos();
        inlet.discard();
        sweep(System.nanoTime());
    }

    private boolean isSettled() {
        return gone() || (outlet.drained() && (!head.streamContinues() || inlet.ended()));
    }

    private void end(int code) {
        boolean whole = lingering && isSettled();
        if (!whole && !gone()) {
            connection.channel.sendRstStream(request.getStreamId(), code);
        }
        if (head.streamContinues() && (inlet.broken() || !inlet.ended())) {
            connection.refund();
        }
        lingering = false;
        connection.ended(request.getStreamId());
    }
}
