package headgate.loom.server;

import headgate.core.http.WireLimits;
import headgate.loom.io.FieldBlockReader;
import headgate.loom.io.Frame;
import headgate.loom.io.Http2Head;
import io.undertow.protocols.http2.HpackException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts what an HTTP/2 server sends into whole frames and heads. */
final class FrameReader {
    interface Listener {
        /** Any frame but HEADERS and CONTINUATION. The payload lasts until this returns. */
        void frame(Frame frame, ByteBuffer payload) throws ProtocolException;

        void fields(Http2Head head);
    }

    private final Listener listener;
    private final FieldBlockReader blocks = new FieldBlockReader(Set.of(":status"), WireLimits.MAX_RESPONSE_HEAD);
    private final ByteBuffer header = ByteBuffer.allocate(Frame.SIZE);
    private @Nullable Frame frame;
    private @Nullable ByteBuffer partial;
    private boolean first = true;

    FrameReader(Listener listener) {
        this.listener = listener;
    }

    void read(ByteBuffer bytes) throws ProtocolException, HpackException {
        while (bytes.hasRemaining()) {
            Frame current = frame == null ? readHeader(bytes) : frame;
            ByteBuffer payload = current == null ? null : readPayload(current, bytes);
            frame = payload == null ? current : null;
            if (current != null && payload != null) {
                deliver(current, payload);
            }
        }
    }

    private @Nullable Frame readHeader(ByteBuffer bytes) throws ProtocolException {
        if (!fill(header, bytes)) {
            return null;
        }
        Frame next = Frame.at(header.clear());
        Frame.require(!first || next.type() == Frame.SETTINGS);
        first = false;
        blocks.expect(next);
        return next;
    }

    private @Nullable ByteBuffer readPayload(Frame current, ByteBuffer bytes) {
        if (partial == null && bytes.remaining() >= current.length()) {
            return take(bytes, current.length());
        }
        ByteBuffer payload = partial == null ? ByteBuffer.allocate(current.length()) : partial;
        partial = fill(payload, bytes) ? null : payload;
        return partial == null ? payload.flip() : null;
    }

    private void deliver(Frame current, ByteBuffer payload) throws ProtocolException, HpackException {
        if (!current.hasFields()) {
            listener.frame(current, payload);
            return;
        }
        blocks.add(payload);
        Http2Head head = blocks.end(current);
        if (head != null) {
            listener.fields(head);
        }
    }

    private static boolean fill(ByteBuffer into, ByteBuffer from) {
        return !into.put(take(from, Math.min(into.remaining(), from.remaining())))
                .hasRemaining();
    }

    private static ByteBuffer take(ByteBuffer from, int count) {
        ByteBuffer taken = from.slice(from.position(), count);
        from.position(from.position() + count);
        return taken;
    }
}
