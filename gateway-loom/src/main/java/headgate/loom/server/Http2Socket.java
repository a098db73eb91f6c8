package headgate.loom.server;

import headgate.core.call.Failure;
import headgate.core.upstream.Http2Connection;
import headgate.core.upstream.Http2Wire;
import headgate.loom.io.FieldBlockWriter;
import headgate.loom.io.Frame;
import headgate.loom.io.Http2Head;
import headgate.loom.io.Inlet;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import io.undertow.protocols.http2.HpackException;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2Setting;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 connection to a server. The core's pool decides when it opens and closes, and which calls share it. The I/O
 * thread reads, and calls write. This object's lock guards its streams too, and keeps their frames apart.
 */
final class Http2Socket implements Http2Wire, FrameReader.Listener {
    /** Each window starts at this size. Our streams keep it, so a client that does not read leaves no more here. */
    static final int WINDOW = 65_535;

    /** Credit for the connection returns as DATA arrives, so only each stream's window holds the server back. */
    private static final int CONNECTION_WINDOW = 16 * 1024 * 1024;

    /** Answers to PING and SETTINGS that may wait for a server that reads nothing. */
    private static final int MAX_UNREAD_ANSWERS = 1000;

    private static final int SETTING_SIZE = 6;

    final Loop loop;
    private final Http2Connection<Http2Socket> pooled;
    private final Map<Integer, Http2Codec> streams = new LinkedHashMap<>();
    private volatile @Nullable Link link;
    private int nextStream = 1;
    private long sendWindow = WINDOW;
    private int streamWindow = WINDOW;
    private boolean takesStreams = true;

    // These belong to the I/O thread.
    private final FrameReader reader = new FrameReader(this);
    private @Nullable Dial dial;
    private long maxStreams = -1;
    private int windowOwed;
    private int unreadAnswers;
    private boolean closed;

    Http2Socket(Loop loop, Http2Connection<Http2Socket> pooled) {
        this.loop = loop;
        this.pooled = pooled;
    }

    @Override
    public void dial() {
        if (!loop.execute(() -> dial = closed ? null : new Dial(loop, pooled.endpoint(), this::dialed))) {
            pooled.closed(new ClosedChannelException());
        }
    }

    private void dialed() {
        Dial done = dial;
        Link opened = done == null ? null : done.link();
        if (done == null || opened == null || closed) {
            pooled.closed(done == null ? null : done.failure());
            return;
        }
        link = opened;
        pooled.opened(done.applicationProtocol());
        opened.inlet.listen(this::arrived);
        opened.outlet.listen(this::ringSenders);
        ByteBuffer noPush = ByteBuffer.allocate(SETTING_SIZE).putShort(0, (short) Http2Setting.SETTINGS_ENABLE_PUSH);
        opened.outlet.add(Frame.PREFACE).add(Frame.of(Frame.SETTINGS, 0, 0, noPush));
        send(Frame.of(Frame.WINDOW_UPDATE, 0, 0, CONNECTION_WINDOW));
        arrived();
    }

    @Override
    public void ping() {
        send(Frame.of(Frame.PING, 0, 0, 0, 0));
    }

    @Override
    public void close() {
        if (!loop.execute(() -> end(Http2Channel.ERROR_NO_ERROR))) {
            failStreams(0, Failure.SERVER_CLOSED);
        }
    }

    Link link() {
        return Objects.requireNonNull(link);
    }

    /** Sends a request's head. Returns its stream, or 0 if the connection takes no more. */
    synchronized int open(Http2Codec codec, FieldBlockWriter head, boolean endsStream) {
        if (!takesStreams) {
            return 0;
        }
        int stream = nextStream;
        nextStream += 2;
        streams.put(stream, codec);
        head.writeTo(link().outlet, Frame.HEADERS, endsStream ? Frame.END_STREAM : 0, stream);
        return stream;
    }

    /** The window with which each stream starts. A change applies to the open ones too. */
    synchronized int streamWindow() {
        return streamWindow;
    }

    /** Takes up to so many bytes of the connection's window, or none while the socket is full. */
    synchronized int takeWindow(long wanted) {
        int taken = link().outlet.flushIfFull() ? Math.clamp(Math.min(wanted, sendWindow), 0, Frame.MAX_LENGTH) : 0;
        sendWindow -= taken;
        return taken;
    }

    synchronized void forget(int stream) {
        streams.remove(stream);
    }

    synchronized void send(ByteBuffer frame) {
        link().outlet.add(frame).flushSoon();
    }

    private void arrived() {
        Inlet inlet = link().inlet;
        boolean ended = inlet.ended();
        try {
            for (ByteBuffer piece; !closed && (piece = inlet.take(Inlet.CAPACITY)) != null; ) {
                reader.read(piece);
            }
            if (ended) {
                end(Http2Channel.ERROR_NO_ERROR);
            }
        } catch (ProtocolException | HpackException e) {
            end(Http2Channel.ERROR_PROTOCOL_ERROR);
        }
    }

    @Override
    public synchronized void fields(Http2Head head) {
        Http2Codec codec = streams.get(head.stream);
        if (codec != null) {
            codec.fieldsArrived(head);
        }
    }

    @Override
    public void frame(Frame frame, ByteBuffer payload) throws ProtocolException {
        switch (frame.type()) {
            case Frame.DATA -> data(frame, frame.content(payload));
            case Frame.RST_STREAM -> reset(frame.stream(), firstNumber(payload));
            case Frame.WINDOW_UPDATE -> widen(frame.stream(), firstNumber(payload) & Integer.MAX_VALUE);
            case Frame.SETTINGS -> settings(frame, payload);
            case Frame.PING -> {
                if (frame.has(Frame.ACK)) {
                    pooled.pingAnswered();
                } else {
                    acknowledge(Frame.PING, payload);
                }
            }
            case Frame.GOAWAY -> {
                int lastServed = firstNumber(payload) & Integer.MAX_VALUE;
                pooled.goAway(lastServed);
                failStreams(lastServed, Failure.NOT_PROCESSED);
            }
            default -> Frame.require(frame.type() != Frame.PUSH_PROMISE);
        }
    }

    private static int firstNumber(ByteBuffer payload) throws ProtocolException {
        Frame.require(payload.remaining() >= Integer.BYTES);
        return payload.getInt();
    }

    private synchronized void data(Frame frame, ByteBuffer content) {
        windowOwed += frame.length();
        if (windowOwed >= CONNECTION_WINDOW / 4) {
            send(Frame.of(Frame.WINDOW_UPDATE, 0, 0, windowOwed));
            windowOwed = 0;
        }
        Http2Codec codec = streams.get(frame.stream());
        if (codec != null) {
            codec.dataArrived(frame, content);
        }
    }

    private synchronized void reset(int stream, int code) {
        Http2Codec codec = streams.remove(stream);
        if (codec != null) {
            codec.closedByServer(Failure.ofReset(code));
        }
    }

    private synchronized void widen(int stream, int bytes) {
        Http2Codec codec = streams.get(stream);
        if (stream == 0) {
            sendWindow += bytes;
            ringSenders();
        } else if (codec != null) {
            codec.widen(bytes);
        }
    }

    private void settings(Frame frame, ByteBuffer payload) throws ProtocolException {
        if (frame.has(Frame.ACK)) {
            return;
        }
        Frame.require(payload.remaining() % SETTING_SIZE == 0);
        synchronized (this) {
            while (payload.hasRemaining()) {
                int name = payload.getShort();
                int value = payload.getInt();
                if (name == Http2Setting.SETTINGS_MAX_CONCURRENT_STREAMS) {
                    maxStreams = Integer.toUnsignedLong(value);
                } else if (name == Http2Setting.SETTINGS_INITIAL_WINDOW_SIZE) {
                    Frame.require(value >= 0);
                    streamWindow = value;
                }
            }
            acknowledge(Frame.SETTINGS, payload);
            ringSenders();
        }
        pooled.settings(maxStreams);
    }

    private void acknowledge(int type, ByteBuffer payload) throws ProtocolException {
        unreadAnswers = link().outlet.blocked() ? unreadAnswers + 1 : 0;
        Frame.require(unreadAnswers <= MAX_UNREAD_ANSWERS);
        send(Frame.of(type, Frame.ACK, 0, payload));
    }

    private synchronized void ringSenders() {
        streams.values().forEach(Http2Codec::ringIfSending);
    }

    /** Takes no new stream, and fails those after this one. */
    private synchronized void failStreams(int lastSpared, Failure failure) {
        takesStreams = false;
        for (var open = streams.entrySet().iterator(); open.hasNext(); ) {
            var stream = open.next();
            if (stream.getKey() > lastSpared) {
                stream.getValue().closedByServer(failure);
                open.remove();
            }
        }
    }

    private void end(int code) {
        if (closed) {
            return;
        }
        closed = true;
        pooled.closed(null);
        failStreams(0, Failure.SERVER_CLOSED);
        Link opened = link;
        if (opened != null) {
            // GOAWAY is sent if the socket takes it at once. Nothing waits for a server that may be dead.
            opened.outlet.add(Frame.of(Frame.GOAWAY, 0, 0, 0, code)).flush();
            opened.close();
        } else if (dial != null) {
            dial.abandon();
        }
    }
}
