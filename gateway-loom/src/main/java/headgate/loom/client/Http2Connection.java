package headgate.loom.client;

import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.ResetRate;
import headgate.core.http.WireLimits;
import headgate.loom.io.BufferPool;
import headgate.loom.io.Frame;
import headgate.loom.io.Http2Head;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ReceiveListener;
import io.undertow.util.SameThreadExecutor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;

/** The guard on a client's HTTP/2 connection. It bounds and times the streams, for which Undertow makes exchanges. */
final class Http2Connection implements Loop.Member, ClientSocket.Guard, Http2Frames.Streams {
    /** HPACK for {@code :method: GET}, {@code :scheme: http}, {@code :path: /} and {@code :authority: h}. */
    private static final byte[] STAND_IN = HexFormat.of().parseHex("828684010168");

    /** HPACK for the name {@code content-length}, by which Undertow checks the body. */
    private static final byte[] CONTENT_LENGTH = HexFormat.of().parseHex("0f0d");

    final Client client;
    private final Listener listener;
    private final Link link;
    private final ClientSocket socket;

    /** A stream stays here until its exchange has ended. */
    private final Map<Integer, Http2Exchange> streams = new ConcurrentHashMap<>();

    private @Nullable Http2Frames channel;
    private int lastStream;
    private @Nullable SentHead opening;
    private boolean openingTooLarge;
    private @Nullable Http2Exchange receiving;

    // The frame that Undertow is writing.
    private int payloadLeft;
    private @Nullable Http2Exchange extended;

    private volatile long deadline;
    private final ResetRate resets = new ResetRate();
    private boolean warned;
    private boolean leaving;
    private volatile boolean over;

    Http2Connection(Client client, Listener listener, long headDeadline) {
        this.client = client;
        this.listener = listener;
        this.link = client.link();
        this.socket = new ClientSocket(link, this);
        long now = System.nanoTime();
        this.deadline =
                now + Math.min(headDeadline - now, listener.limits.idleTimeout().toNanos());
    }

    /** @param prefaceSeen how many bytes of the client's preface have been taken from the inlet */
    void start(int prefaceSeen) {
        if (!client.connection().beginsHttp2()) {
            listener.gateway.refused(client.connection(), Reason.MEMORY_EXHAUSTED);
            link.inlet.listen(() -> {});
            link.close();
            return;
        }
        BufferPool buffers = link.loop.undertowBuffers;
        channel = new Http2Frames(socket, buffers, this, listener.limits.maxHead(), prefaceSeen);
        HttpHandler root = exchange -> exchange.dispatch(SameThreadExecutor.INSTANCE, () -> opened(exchange));
        var undertow = new Http2ReceiveListener(root, Listener.UNDERTOW_OPTIONS, buffers.getBufferSize(), null);
        channel.getReceiveSetter().set(frames -> {
            undertow.handleEvent(frames);
            if (receiving != null) {
                receiving.delivered();
            }
        });
        link.ownedBy(this);
        link.inlet.listen(socket::signalInput);
        link.outlet.listen(socket::signalRoom);
        channel.resumeReceives();
    }

    Http2Frames channel() {
        return Objects.requireNonNull(channel);
    }

    @Override
    public @Nullable ByteBuffer fields(Http2Head head) throws IOException {
        int stream = head.stream;
        Frame.require(stream % 2 == 1);
        receiving = streams.get(stream);
        if (stream <= lastStream) {
            return receiving == null || receiving.gone() ? null : trailers(receiving, head);
        }
        lastStream = stream;
        SentHead request = request(head);
        if (request == null || leaving || isFull()) {
            channel()
                    .sendRstStream(
                            stream,
                            request == null ? Http2Channel.ERROR_PROTOCOL_ERROR : Http2Channel.ERROR_REFUSED_STREAM);
            countReset();
            return null;
        }
        opening = request;
        openingTooLarge = head.isTooLarge();
        ByteBuffer block = ByteBuffer.allocate(32).put(STAND_IN);
        if (request.length() >= 0) {
            byte[] digits = Long.toString(request.length()).getBytes(StandardCharsets.US_ASCII);
            block.put(CONTENT_LENGTH).put((byte) digits.length).put(digits);
        }
        int flags = Frame.END_HEADERS | (head.endsStream ? Frame.END_STREAM : 0);
        return Frame.of(Frame.HEADERS, flags, stream, block.flip());
    }

    /** Returns null for a malformed request (RFC 9113, section 8.3.1). */
    private static @Nullable SentHead request(Http2Head head) {
        String method = head.pseudo(":method");
        String authority = head.pseudo(":authority");
        boolean connect = "CONNECT".equals(method);
        String target = connect ? authority : head.pseudo(":path");
        if (method == null || target == null || (head.pseudo(":scheme") == null && !connect)) {
            return null;
        }
        // Where the two differ the core sees both, and refuses.
        if (authority != null && !authority.equalsIgnoreCase(head.fields.first("host"))) {
            head.fields.add("Host", authority);
        }
        return new SentHead(method, target, Protocol.HTTP_2, head.fields, !head.endsStream);
    }

    private @Nullable ByteBuffer trailers(Http2Exchange exchange, Http2Head head) {
        if (!head.areTrailers() || exchange.bodyArrivedWhole()) {
            channel().sendRstStream(exchange.stream, Http2Channel.ERROR_PROTOCOL_ERROR);
            countReset();
            return null;
        }
        exchange.endBody(head.fields);
        return Frame.of(Frame.DATA, Frame.END_STREAM, exchange.stream);
    }

    private void opened(HttpServerExchange undertow) {
        Http2Exchange exchange = new Http2Exchange(undertow, this, Objects.requireNonNull(opening), lastStream);
        opening = null;
        streams.put(lastStream, exchange);
        if (openingTooLarge) {
            listener.gateway.refused(client.connection(), Reason.HEAD_TOO_LARGE);
            exchange.refuse(Reason.HEAD_TOO_LARGE);
        } else {
            listener.dispatcher.accept(exchange);
        }
    }

    /** A client counts a stream as closed once it is answered or reset, which is before its call has ended. */
    private boolean isFull() {
        int held = streams.size();
        return held >= 2 * WireLimits.MAX_STREAMS
                || (held >= WireLimits.MAX_STREAMS
                        && streams.values().stream()
                                        .filter(Http2Exchange::isOpen)
                                        .count()
                                >= WireLimits.MAX_STREAMS);
    }

    @Override
    public boolean admits(Frame frame) {
        receiving = null;
        if (frame.stream() == 0 || frame.stream() > lastStream) {
            return true;
        }
        Http2Exchange exchange = streams.get(frame.stream());
        if (exchange == null || exchange.gone() || frame.type() == Frame.PRIORITY) {
            return false;
        }
        if (frame.type() == Frame.DATA) {
            receiving = exchange;
            exchange.dataArrives(frame);
        } else if (frame.type() == Frame.RST_STREAM) {
            if (exchange.isOpen()) {
                countReset();
            }
            exchange.wasReset();
        }
        return true;
    }

    @Override
    public boolean holds(int bytes) {
        boolean fits = client.connection().holdsInput(bytes);
        if (!fits) {
            listener.gateway.refused(client.connection(), Reason.MEMORY_EXHAUSTED);
        }
        return fits;
    }

    @Override
    public void resetting(int stream) {
        Http2Exchange exchange = streams.get(stream);
        if (exchange != null) {
            exchange.wasReset();
        }
    }

    private void countReset() {
        switch (resets.count(System.nanoTime())) {
            case KEEP -> {}
            case GO_AWAY -> leave();
            case CUT -> link.close();
        }
    }

    /** The stream's exchange is over. From any thread. */
    void ended(Http2Exchange exchange) {
        deadline = System.nanoTime() + listener.limits.idleTimeout().toNanos();
        streams.remove(exchange.stream);
    }

    @Override
    public int read(ByteBuffer into) {
        return over ? -1 : link.inlet.read(into);
    }

    @Override
    public boolean readable() {
        return !link.inlet.quiet();
    }

    /** Follows the frames that Undertow writes, to tell each stream of its progress. A header is never split. */
    @Override
    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            if (payloadLeft == 0) {
                beginFrame(bytes);
            }
            int count = Math.min(payloadLeft, bytes.remaining());
            link.outlet.add(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            payloadLeft -= count;
            if (payloadLeft == 0 && extended != null) {
                extended.writeExcess(link.outlet);
                extended = null;
            }
        }
    }

    private void beginFrame(ByteBuffer bytes) {
        Frame frame = Frame.at(bytes);
        payloadLeft = Frame.SIZE + frame.length();
        Http2Exchange exchange = streams.get(frame.stream());
        if (exchange == null) {
            return;
        }
        if (frame.hasFields() && frame.has(Frame.END_HEADERS) && exchange.hasExcess()) {
            bytes.put(bytes.position() + 4, (byte) (frame.flags() & ~Frame.END_HEADERS));
            extended = exchange;
        }
        exchange.frameLeaves(frame);
    }

    @Override
    public void socketClosed() {
        if (!over) {
            over = true;
            link.close();
        }
        streams.values().forEach(Http2Exchange::wasReset);
    }

    @Override
    public void closed() {
        IoUtils.safeClose(channel);
    }

    @Override
    public void sweep(long now) {
        streams.values().forEach(exchange -> exchange.sweep(now));
        if (streams.isEmpty() && !over && (leaving || now - deadline >= 0)) {
            leave();
            over = true;
            link.linger();
            IoUtils.safeClose(channel);
        }
    }

    /** Says that the connection is ending, and still takes the streams that may be on their way (RFC 9113, 6.8). */
    @Override
    public void drain() {
        if (lastStream == 0) {
            leave();
        } else if (!warned && !leaving) {
            warned = true;
            goAway(Integer.MAX_VALUE);
        }
    }

    /** Takes no new stream, and closes once the open ones have ended. */
    private void leave() {
        if (!leaving) {
            leaving = true;
            goAway(lastStream);
        }
    }

    /** Undertow closes the connection as it sends GOAWAY, so this one is written past it. */
    private void goAway(int lastServed) {
        link.outlet
                .add(Frame.of(Frame.GOAWAY, 0, 0, lastServed, Http2Channel.ERROR_NO_ERROR))
                .flush();
    }
}
