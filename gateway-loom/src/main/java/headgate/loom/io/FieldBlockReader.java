package headgate.loom.io;

import io.undertow.protocols.http2.HpackDecoder;
import io.undertow.protocols.http2.HpackException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins each HEADERS frame of one connection with its CONTINUATION frames, and decodes them. */
public final class FieldBlockReader {
    private static final ByteBuffer NONE = ByteBuffer.allocate(0);

    private final HpackDecoder decoder = new HpackDecoder();
    private final Set<String> pseudoNames;
    private final int maxHead;
    private @Nullable Frame first;
    private ByteBuffer block = NONE;
    private long wireSize;

    public FieldBlockReader(Set<String> pseudoNames, int maxHead) {
        this.pseudoNames = pseudoNames;
        this.maxHead = maxHead;
    }

    /** Beyond this the connection ends. Up to it, a head that is too large costs only its own stream. */
    public static int maxBlock(int maxHead) {
        return Math.clamp(4L * maxHead, 1, Integer.MAX_VALUE);
    }

    /** Call it with every frame's header, of any type. */
    public void expect(Frame frame) throws ProtocolException {
        Frame.require(frame.length() <= Frame.MAX_LENGTH);
        boolean continues = frame.type() == Frame.CONTINUATION;
        Frame.require(first == null ? !continues : continues && frame.stream() == first.stream());
        if (frame.hasFields()) {
            first = continues ? first : frame;
            wireSize += Frame.SIZE + frame.length();
            Frame.require(wireSize <= maxBlock(maxHead));
            if (frame.length() > block.remaining()) {
                block = ByteBuffer.allocate(2 * block.position() + frame.length())
                        .put(block.duplicate().flip());
            }
        }
    }

    /** Takes the next bytes of the expected frame's payload. */
    public void add(ByteBuffer piece) {
        if (piece.hasRemaining()) {
            block.put(piece);
        }
    }

    /** The frame's payload has all been added. Returns null while more frames are to come. */
    public @Nullable Http2Head end(Frame frame) throws ProtocolException, HpackException {
        if (frame.type() == Frame.HEADERS) {
            frame.content(block.flip()).compact();
        }
        if (!frame.has(Frame.END_HEADERS)) {
            return null;
        }
        Http2Head head = new Http2Head(Objects.requireNonNull(first), pseudoNames, maxHead);
        decoder.setHeaderEmitter(head);
        decoder.decode(block.flip(), false);
        decoder.setHeaderEmitter(null);
        first = null;
        block = NONE;
        wireSize = 0;
        return head;
    }

    /** The bytes that are held for an unfinished block. */
    public int memory() {
        return block.capacity();
    }
}
