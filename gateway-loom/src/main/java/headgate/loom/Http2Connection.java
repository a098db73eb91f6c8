package headgate.loom;

import headgate.core.call.ClientConnection;
import headgate.core.http.Reason;
import headgate.core.http.WireLimits;
import io.undertow.UndertowOptions;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2RstStreamStreamSourceChannel;
import io.undertow.protocols.http2.Http2SettingsStreamSourceChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.util.ImmediatePooledByteBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.channels.StreamSinkChannel;

/**
 * A client's HTTP/2 connection, on Undertow's framing. It runs on the I/O thread.
 *
 * <p>Undertow's exchanges are not used here: they hide the raw target, and do not tell a waiting call of a reset.
 */
final class Http2Connection implements Loop.Owner {
    /** No frame that Undertow builds in such a buffer exceeds what every client accepts. */
    static final int BUFFER_SIZE = 16 * 1024;

    /** Undertow returns credit only as bodies are read, so without this one queued upload would stall the rest. */
    private static final int EXTRA_CONNECTION_WINDOW = 2 * 1024 * 1024;

    /** The client is asked to reconnect well before refunds can push its window past 2 GiB. */
    private static final int MAX_REFUNDS = 16 * 1024;

    /** GOAWAY with the highest stream and no error: finish what is open, and start no more (RFC 9113, section 6.8). */
    private static final String FIRST_GOAWAY = "000008" + "07" + "00" + "00000000" + "7fffffff" + "00000000";

    final Link link;
    final ClientConnection client;
    final Http2Frames channel;

    private final Listener listener;

    /** A stream stays here until its call has ended. */
    private final Map<Integer, Http2Exchange> streams = new HashMap<>();

    private long deadline;
    private long resetWindowEnd = System.nanoTime();
    private int resets;
    private int refunds;
    private boolean used;
    private boolean warned;
    private boolean leaving;

    Http2Connection(Link link, ClientConnection client, Listener listener, long headDeadline) {
        this.link = link;
        this.client = client;
        this.listener = listener;
        long now = System.nanoTime();
        this.deadline =
                now + Math.min(headDeadline - now, listener.limits.idleTimeout().toNanos());
        OptionMap options = OptionMap.builder()
                .set(UndertowOptions.HTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, WireLimits.MAX_STREAMS)
                // Undertow also counts the honest resets that follow an early answer, which overload makes common.
                .set(UndertowOptions.MAX_RST_FRAMES_PER_WINDOW, 10 * WireLimits.MAX_RESETS)
                .set(UndertowOptions.RST_FRAMES_TIME_WINDOW, (int) WireLimits.RESET_WINDOW.toMillis())
                // Beyond these Undertow ends the whole connection. Up to them, one stream gets 431.
                .set(UndertowOptions.MAX_HEADERS, 2 * WireLimits.MAX_FIELDS)
                .set(UndertowOptions.MAX_HEADER_SIZE, Math.clamp(4L * listener.limits.maxHead(), 1, Integer.MAX_VALUE))
                // This stops the whole connection, so it is set to catch only a client that ignores flow control.
                .set(UndertowOptions.MAX_QUEUED_READ_BUFFERS, 2 * EXTRA_CONNECTION_WINDOW / BUFFER_SIZE)
                .getMap();
        channel = new Http2Frames(link.channel(), listener.frames, firstBytes(link.inlet), options);
    }

    private static PooledByteBuffer firstBytes(Inlet inlet) {
        ByteBuffer bytes = ByteBuffer.allocate(Inlet.CAPACITY + BUFFER_SIZE);
        for (ByteBuffer piece = inlet.peek(); piece != null; piece = inlet.peek()) {
            bytes.put(piece);
        }
        return new ImmediatePooledByteBuffer(bytes.flip());
    }

    void start() {
        link.ownedBy(this);
        channel.addCloseTask(_ -> link.close());
        channel.getReceiveSetter().set(_ -> receive());
        channel.resumeReceives();
    }

    /** The stream's call is over, and nothing more is expected on it. */
    void ended(int streamId) {
        streams.remove(streamId);
        deadline = System.nanoTime() + listener.limits.idleTimeout().toNanos();
    }

    /** Undertow drops what a reset stream had buffered, and returns no credit for it. This returns the most it can be. */
    void refund() {
        try {
            channel.updateReceiveFlowControlWindow(channel.getInitialReceiveWindowSize());
        } catch (IOException e) {
            link.close();
        }
        refunds++;
    }

    private void receive() {
        try {
            switch (channel.receive()) {
                case Http2StreamSourceChannel request -> opened(request);
                case Http2RstStreamStreamSourceChannel reset -> wasReset(reset.getStreamId());
                case Http2SettingsStreamSourceChannel _ -> channel.settingsChanged();
                case null, default -> {}
            }
        } catch (IOException | RuntimeException e) {
            // Undertow reports some malformed frames with unchecked exceptions.
            link.close();
        }
    }

    private void opened(Http2StreamSourceChannel request) throws IOException {
        if (!used) {
            used = true;
            channel.sendUpdateWindowSize(0, EXTRA_CONNECTION_WINDOW);
        }
        int id = request.getStreamId();
        if (streams.containsKey(id)) {
            wasReset(id);
            channel.sendRstStream(id, Http2Channel.ERROR_PROTOCOL_ERROR);
            return;
        }
        Http2Head head = Http2Head.of(request.getHeaders(), request.isOpen());
        if (head == null) {
            channel.sendRstStream(id, Http2Channel.ERROR_PROTOCOL_ERROR);
        } else if (isFull()) {
            channel.sendRstStream(id, Http2Channel.ERROR_REFUSED_STREAM);
        } else {
            Http2Exchange exchange = new Http2Exchange(this, request, head);
            streams.put(id, exchange);
            if (head.size() > listener.limits.maxHead()) {
                exchange.refuse(Reason.HEAD_TOO_LARGE);
            } else {
                listener.calls.start(exchange);
            }
        }
    }

    /** A client counts a stream as closed once it is answered or reset, which is before its call has ended. */
    private boolean isFull() {
        return streams.size() >= 2 * WireLimits.MAX_STREAMS
                || (streams.size() >= WireLimits.MAX_STREAMS
                        && streams.values().stream()
                                        .filter(Http2Exchange::isOpen)
                                        .count()
                                >= WireLimits.MAX_STREAMS);
    }

    /** Undertow 2.4 does not count the reset of a request that has no body. */
    private void wasReset(int streamId) {
        Http2Exchange exchange = streams.get(streamId);
        boolean answered = exchange != null && exchange.answered();
        if (exchange != null) {
            exchange.closed();
        }
        if (answered) {
            return;
        }
        long now = System.nanoTime();
        if (now - resetWindowEnd >= 0) {
            resetWindowEnd = now + WireLimits.RESET_WINDOW.toNanos();
            resets = 0;
        }
        if (++resets > WireLimits.MAX_RESETS) {
            goAway(Http2Channel.ERROR_ENHANCE_YOUR_CALM);
        }
    }

    @Override
    public void closed() {
        List.copyOf(streams.values()).forEach(Http2Exchange::closed);
        IoUtils.safeClose(channel);
    }

    @Override
    public void sweep(long now) {
        List.copyOf(streams.values()).forEach(exchange -> exchange.sweep(now));
        if (leaving) {
            // A client that does not read would otherwise keep the socket.
            link.close();
        } else if (streams.isEmpty() && now - deadline >= 0) {
            goAway(Http2Channel.ERROR_NO_ERROR);
        } else if (refunds > MAX_REFUNDS) {
            drain();
        }
    }

    /** Undertow closes the connection as it sends GOAWAY, so this one is written past it, between two frames. */
    @Override
    public void drain() {
        StreamSinkChannel sink = link.channel().getSinkChannel();
        try {
            if (!used) {
                goAway(Http2Channel.ERROR_NO_ERROR);
            } else if (!warned && !sink.isWriteResumed() && sink.flush()) {
                warned = sink.write(ByteBuffer.wrap(HexFormat.of().parseHex(FIRST_GOAWAY))) > 0;
            } else if (warned) {
                sink.flush();
            }
        } catch (IOException e) {
            link.close();
        }
    }

    private void goAway(int code) {
        channel.sendGoAway(code);
        leaving = true;
    }
}
