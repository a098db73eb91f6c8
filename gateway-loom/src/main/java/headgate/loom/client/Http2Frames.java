package headgate.loom.client;

import headgate.core.http.WireLimits;
import headgate.loom.io.FieldBlockReader;
import headgate.loom.io.Frame;
import headgate.loom.io.Http2Head;
import io.undertow.UndertowOptions;
import io.undertow.connector.ByteBufferPool;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.protocols.http2.AbstractHttp2StreamSourceChannel;
import io.undertow.protocols.http2.HpackException;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2SettingsStreamSourceChannel;
import io.undertow.server.protocol.framed.FrameHeaderData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;

/**
 * Undertow's HTTP/2 framing, behind a filter on what it reads. Left to itself, Undertow 2.4 starts a request at the
 * first frame of its head, and ends the whole connection for a 128th field of one name, for a client's graceful
 * GOAWAY, and for DATA that crosses our reset. So heads are collected and decoded here, and Undertow gets a stand-in.
 */
final class Http2Frames extends Http2Channel {
    /** What the frames say about streams. It runs on the I/O thread. */
    interface Streams {
        /** Returns the frame that Undertow is to get in place of this head or these trailers, if any. */
        @Nullable
        ByteBuffer fields(Http2Head head) throws IOException;

        /** Returns false for a frame of a stream that is over, which Undertow must not see. */
        boolean admits(Frame frame);

        /** So many bytes of an unfinished head are kept. Returns false if memory has no room for them. */
        boolean holds(int bytes);

        /** Undertow is about to reset the stream. From any thread. */
        void resetting(int stream);
    }

    private static final Set<String> PSEUDO = Set.of(":method", ":scheme", ":authority", ":path");

    /** Credit for the connection returns as DATA arrives, so only each stream's window holds a client back. */
    private static final int CONNECTION_WINDOW = 2 * 1024 * 1024;

    private final Streams streams;
    private final FieldBlockReader blocks;
    private final ByteBuffer header = ByteBuffer.allocate(Frame.SIZE);
    private int prefaceSeen;
    private int windowOwed = CONNECTION_WINDOW;

    /** The frame whose payload is being read, if Undertow does not get it. */
    private @Nullable Frame kept;

    private int payloadLeft;
    private boolean passing;
    private boolean passingData;

    Http2Frames(StreamConnection socket, ByteBufferPool buffers, Streams streams, int maxHead, int prefaceSeen) {
        super(socket, "h2", buffers, null, false, false, false, options(maxHead));
        this.streams = streams;
        this.blocks = new FieldBlockReader(PSEUDO, maxHead);
        this.prefaceSeen = prefaceSeen;
    }

    private static OptionMap options(int maxHead) {
        return OptionMap.builder()
                .addAll(Listener.UNDERTOW_OPTIONS)
                .set(UndertowOptions.HTTP2_SETTINGS_ENABLE_PUSH, false)
                .set(UndertowOptions.HTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, WireLimits.MAX_STREAMS)
                // Undertow also counts the honest resets that follow an early answer, which overload makes common.
                .set(UndertowOptions.MAX_RST_FRAMES_PER_WINDOW, 100 * WireLimits.MAX_RESETS)
                .set(UndertowOptions.RST_FRAMES_TIME_WINDOW, (int) WireLimits.RESET_WINDOW.toMillis())
                .set(UndertowOptions.MAX_HEADER_SIZE, FieldBlockReader.maxBlock(maxHead))
                // This stops the whole connection, so it is set to catch only a client that ignores flow control.
                .set(UndertowOptions.MAX_QUEUED_READ_BUFFERS, 5 * WireLimits.MAX_STREAMS)
                .getMap();
    }

    @Override
    protected @Nullable FrameHeaderData parseFrame(ByteBuffer bytes) throws IOException {
        while (prefaceSeen < Frame.PREFACE.length() && bytes.hasRemaining()) {
            Frame.require(bytes.get() == Frame.PREFACE.charAt(prefaceSeen++));
        }
        while (bytes.hasRemaining()) {
            if (passing) {
                return pass(bytes);
            }
            FrameHeaderData parsed = kept == null ? readHeader(bytes) : readKept(bytes);
            if (parsed != null) {
                return parsed;
            }
        }
        Frame.require(streams.holds(blocks.memory()));
        return null;
    }

    private @Nullable FrameHeaderData pass(ByteBuffer bytes) throws IOException {
        FrameHeaderData parsed = super.parseFrame(bytes);
        passing = parsed == null;
        return parsed;
    }

    private @Nullable FrameHeaderData readHeader(ByteBuffer bytes) throws IOException {
        while (header.hasRemaining() && bytes.hasRemaining()) {
            header.put(bytes.get());
        }
        if (header.hasRemaining()) {
            return null;
        }
        Frame frame = Frame.at(header.flip());
        blocks.expect(frame);
        passingData = frame.type() == Frame.DATA;
        if (passingData) {
            credit(frame.length());
        }
        FrameHeaderData parsed;
        if (frame.hasFields() || frame.type() == Frame.GOAWAY || !streams.admits(frame)) {
            kept = frame;
            payloadLeft = frame.length();
            parsed = readKept(bytes);
        } else {
            parsed = pass(header);
        }
        header.clear();
        return parsed;
    }

    private @Nullable FrameHeaderData readKept(ByteBuffer bytes) throws IOException {
        Frame frame = Objects.requireNonNull(kept);
        int count = Math.min(payloadLeft, bytes.remaining());
        if (frame.hasFields()) {
            blocks.add(bytes.slice(bytes.position(), count));
        }
        bytes.position(bytes.position() + count);
        payloadLeft -= count;
        if (payloadLeft > 0) {
            return null;
        }
        kept = null;
        return frame.hasFields() ? endFields(frame) : null;
    }

    private @Nullable FrameHeaderData endFields(Frame frame) throws IOException {
        Http2Head head;
        try {
            head = blocks.end(frame);
        } catch (HpackException e) {
            sendGoAway(ERROR_COMPRESSION_ERROR);
            throw new IOException(e);
        }
        if (head == null) {
            return null;
        }
        streams.holds(0);
        ByteBuffer standIn = streams.fields(head);
        passingData = standIn != null && Frame.at(standIn).type() == Frame.DATA;
        return standIn == null ? null : super.parseFrame(standIn);
    }

    private void credit(int bytes) throws IOException {
        windowOwed += bytes;
        if (windowOwed >= CONNECTION_WINDOW / 8) {
            sendUpdateWindowSize(0, windowOwed);
            windowOwed = 0;
        }
    }

    /** Undertow would return the connection's credit only for what is read, and never for a stream that is reset. */
    @Override
    public void updateReceiveFlowControlWindow(int read) {}

    @Override
    public void sendRstStream(int stream, int code) {
        streams.resetting(stream);
        super.sendRstStream(stream, code);
    }

    /** Called for a frame that belongs to no open stream. */
    @Override
    protected @Nullable AbstractHttp2StreamSourceChannel createChannel(FrameHeaderData frame, PooledByteBuffer payload)
            throws IOException {
        AbstractHttp2StreamSourceChannel channel = passingData ? null : super.createChannel(frame, payload);
        if (channel instanceof Http2SettingsStreamSourceChannel) {
            credit(0);
            // Undertow does not look at its held frames again when SETTINGS has widened their windows.
            recalculateHeldFrames();
        }
        return channel;
    }
}
