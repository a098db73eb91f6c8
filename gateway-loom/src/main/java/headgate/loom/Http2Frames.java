package headgate.loom;

import io.undertow.connector.ByteBufferPool;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.protocols.http2.AbstractHttp2StreamSourceChannel;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.server.protocol.framed.FrameHeaderData;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;

/**
 * Undertow's HTTP/2 framing, less two faults. Version 2.4.4 ends the whole connection when DATA arrives for a stream
 * that we have reset, though the client cannot help sending it (RFC 9113, section 5.1).
 */
final class Http2Frames extends Http2Channel {
    private static final int TYPE_OFFSET = 3;
    private static final byte DATA = 0;

    /** How much of the current frame's header has been seen, as far as its type. Undertow keeps the type to itself. */
    private int seen;

    private boolean isData;

    Http2Frames(StreamConnection connection, ByteBufferPool buffers, PooledByteBuffer firstBytes, OptionMap options) {
        super(connection, "h2", buffers, firstBytes, false, false, options);
    }

    @Override
    protected @Nullable FrameHeaderData parseFrame(ByteBuffer bytes) throws IOException {
        if (seen <= TYPE_OFFSET) {
            int at = TYPE_OFFSET - seen;
            isData = at < bytes.remaining() && bytes.get(bytes.position() + at) == DATA;
            seen += bytes.remaining();
        }
        FrameHeaderData frame = super.parseFrame(bytes);
        if (frame != null) {
            seen = 0;
        }
        return frame;
    }

    /** Undertow does not look at its held frames again when SETTINGS has widened their windows. */
    void settingsChanged() throws IOException {
        recalculateHeldFrames();
    }

    /** Called for a frame that belongs to no open stream. */
    @Override
    protected @Nullable AbstractHttp2StreamSourceChannel createChannel(FrameHeaderData frame, PooledByteBuffer payload)
            throws IOException {
        if (!isData) {
            return super.createChannel(frame, payload);
        }
        updateReceiveFlowControlWindow((int) frame.getFrameLength());
        return null;
    }
}
