package headgate.loom.client;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.Framing;
import headgate.core.http.Problem;
import headgate.core.http.Reason;
import headgate.core.http.WireLimits;
import headgate.loom.io.FieldBlockWriter;
import headgate.loom.io.FieldList;
import headgate.loom.io.Frame;
import headgate.loom.io.Loop;
import headgate.loom.io.Outlet;
import headgate.loom.io.TransferException;
import io.undertow.conduits.HeadStreamSinkConduit;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2HeadersStreamSinkChannel;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpAttachments;
import io.undertow.util.HeaderMap;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSinkChannel;

/** One stream of an HTTP/2 connection. */
final class Http2Exchange extends ClientExchange {
    /** Undertow sends trailers in one frame, and would stop the whole connection for more. */
    private static final int MAX_TRAILERS = 15_000;

    /** At most this many bytes go with each field's name and value. */
    private static final int FIELD_OVERHEAD = 8;

    final int stream;
    private final Http2Connection connection;
    private final Loop loop;
    private final AtomicLong deliveries = new AtomicLong();
    private volatile Fields requestTrailers = FieldList.NONE;
    private volatile @Nullable FieldList excess;
    private volatile boolean bodyWhole;
    private volatile boolean reset;
    private volatile boolean answered;
    private volatile long received;
    private volatile long sent;
    private long askedAt = -1;
    private volatile long stuckAt = -1;

    // These belong to the I/O thread.
    private boolean lingering;
    private long lingerDeadline;

    Http2Exchange(HttpServerExchange undertow, Http2Connection connection, SentHead head, int stream) {
        super(undertow, connection.client, head);
        this.connection = connection;
        this.loop = client.link().loop;
        this.stream = stream;
        this.bodyWhole = !head.streamContinues();
        if (head.method().equals("HEAD")) {
            undertow.addResponseWrapper((next, _) -> new HeadStreamSinkConduit(next.create(), null, true));
        }
    }

    @Override
    public boolean gone() {
        return reset;
    }

    @Override
    public boolean endedInput() {
        return false;
    }

    @Override
    public long sent() {
        return sent;
    }

    /** Undertow does not say why a frame waits. It is blocked if it still waits after the I/O thread has had a turn. */
    @Override
    public boolean blocked() {
        long now = sent;
        if (askedAt != now) {
            askedAt = now;
            loop.execute(() -> {
                if (sent == now) {
                    stuckAt = now;
                    ringIfAwaitingRoom();
                }
            });
        }
        return stuckAt == now;
    }

    @Override
    public long received() {
        return received;
    }

    @Override
    public Fields trailers() {
        return requestTrailers;
    }

    @Override
    boolean bodyArrivedWhole() {
        return bodyWhole && !reset;
    }

    /** False once the client may count this stream as closed. */
    boolean isOpen() {
        return !reset && !answered;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the I/O thread writes it.
    void dataArrives(Frame frame) {
        received += frame.length();
        bodyWhole |= frame.has(Frame.END_STREAM);
    }

    /** Undertow has been given the next piece of the body. */
    void delivered() {
        deliveries.incrementAndGet();
        ring();
    }

    /** An empty piece makes Undertow's read return 0 though more is waiting, so each piece is worth one more try. */
    @Override
    public int read(ByteBuffer into) throws TransferException {
        int count = super.read(into);
        while (count == 0 && deliveries.get() > 0) {
            deliveries.decrementAndGet();
            count = super.read(into);
        }
        return count;
    }

    void endBody(Fields trailers) {
        requestTrailers = trailers;
        bodyWhole = true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the I/O thread writes it.
    void frameLeaves(Frame frame) {
        if (frame.type() == Frame.DATA || frame.hasFields()) {
            sent += frame.length();
            answered |= frame.has(Frame.END_STREAM);
            // Undertow frees the stream's buffer only after this write.
            loop.execute(this::ringIfAwaitingRoom);
        }
    }

    /** Either side has reset the stream, or the connection has closed. */
    void wasReset() {
        reset = true;
        ring();
        loop.execute(() -> {
            if (lingering || !isClaimed()) {
                terminate();
            }
        });
    }

    @Override
    void sendContinue() {
        loop.execute(() -> {
            HeaderMap status = new HeaderMap().put(Http2Channel.STATUS, "100");
            try {
                new Http2HeadersStreamSinkChannel(connection.channel(), stream, status).flush();
            } catch (IOException e) {
                wasReset();
            }
        });
    }

    @Override
    StreamSinkChannel openResponse(Framing framing, boolean closes, FieldList excessLines) {
        excess = excessLines.isEmpty() ? null : excessLines;
        HeaderMap fields = undertow.getResponseHeaders();
        String length = fields.getFirst(Headers.CONTENT_LENGTH);
        StreamSinkChannel channel = undertow.getResponseChannel();
        if (undertow.getStatusCode() == StatusCodes.NOT_MODIFIED) {
            fields.put(Headers.CONTENT_LENGTH, length);
        }
        if (framing != Framing.NONE && connection.channel().getInitialSendWindowSize() == 0) {
            // Undertow would hold the head back with the body, though only a body needs a window.
            try {
                channel.flush();
            } catch (IOException e) {
                wasReset();
            }
        }
        return channel;
    }

    boolean hasExcess() {
        return excess != null;
    }

    /** Continues the head that Undertow has just written, with lines that leave its HPACK table alone. */
    void writeExcess(Outlet outlet) {
        FieldBlockWriter block = new FieldBlockWriter();
        Objects.requireNonNull(excess).forEach((name, value) -> block.add(name.toLowerCase(Locale.ROOT), value));
        excess = null;
        block.writeTo(outlet, Frame.CONTINUATION, 0, stream);
    }

    private static int encodedSize(FieldList lines) {
        int[] size = {0};
        lines.forEach((name, value) -> size[0] += name.length() + value.length() + FIELD_OVERHEAD);
        return size[0];
    }

    @Override
    void setTrailers(FieldList trailers) throws TransferException {
        if (encodedSize(trailers) > MAX_TRAILERS) {
            throw new TransferException(Failure.BAD_RESPONSE);
        }
        HeaderMap map = new HeaderMap();
        trailers.forEach((name, value) -> addJoining(map, name, value));
        undertow.putAttachment(HttpAttachments.RESPONSE_TRAILERS, map);
    }

    /** Answers with no call, as an HTTP/1 connection does for a head that it will not parse. */
    void refuse(Reason reason) {
        Problem problem = Problem.of(reason);
        undertow.setStatusCode(reason.status());
        problem.writeFields(
                (name, value) -> addJoining(undertow.getResponseHeaders(), name, value),
                Forwarding.newRequestId(),
                false);
        undertow.getResponseSender().send(problem.body());
        linger();
    }

    @Override
    public void finish() {
        Connectors.terminateResponse(undertow);
        if (!undertow.isComplete()) {
            loop.execute(() -> {
                linger();
                if (reset) {
                    terminate();
                } else {
                    undertow.endExchange();
                }
            });
        }
    }

    /** An unwanted upload is read for a while, since some clients take a reset for the loss of the response. */
    private void linger() {
        lingering = true;
        lingerDeadline = System.nanoTime() + WireLimits.LINGER.toNanos();
    }

    @Override
    public void abort() {
        if (!loop.execute(() -> end(Http2Channel.ERROR_INTERNAL_ERROR))) {
            terminate();
        }
    }

    void sweep(long now) {
        if (lingering && now - lingerDeadline >= 0) {
            end(answered ? Http2Channel.ERROR_NO_ERROR : Http2Channel.ERROR_INTERNAL_ERROR);
        } else {
            sweepHandlers();
        }
    }

    private void end(int code) {
        if (!reset) {
            connection.channel().sendRstStream(stream, code);
        }
        terminate();
    }

    @Override
    void completed(Runnable proceed) {
        connection.ended(this);
        proceed.run();
    }
}
