package headgate.loom.io;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** The header of an HTTP/2 frame (RFC 9113, section 4.1). */
public record Frame(int length, int type, int flags, int stream) {
    public static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";

    public static final int SIZE = 9;
    public static final int MAX_LENGTH = 16_384;

    public static final int DATA = 0;
    public static final int HEADERS = 1;
    public static final int PRIORITY = 2;
    public static final int RST_STREAM = 3;
    public static final int SETTINGS = 4;
    public static final int PUSH_PROMISE = 5;
    public static final int PING = 6;
    public static final int GOAWAY = 7;
    public static final int WINDOW_UPDATE = 8;
    public static final int CONTINUATION = 9;

    public static final int END_STREAM = 0x1;
    public static final int ACK = 0x1;
    public static final int END_HEADERS = 0x4;

    private static final int PADDED = 0x8;
    private static final int HAS_PRIORITY = 0x20;
    private static final int PRIORITY_SIZE = 5;

    /** Reads it without moving the position. */
    public static Frame at(ByteBuffer bytes) {
        int start = bytes.position();
        int first = bytes.getInt(start);
        return new Frame(first >>> 8, first & 0xff, bytes.get(start + 4), bytes.getInt(start + 5) & Integer.MAX_VALUE);
    }

    /** A whole frame whose payload is these 32-bit numbers. */
    public static ByteBuffer of(int type, int flags, int stream, int... payload) {
        ByteBuffer frame = new Frame(Integer.BYTES * payload.length, type, flags, stream).start(true);
        for (int number : payload) {
            frame.putInt(number);
        }
        return frame.flip();
    }

    public static ByteBuffer of(int type, int flags, int stream, ByteBuffer payload) {
        return new Frame(payload.remaining(), type, flags, stream)
                .start(true)
                .put(payload)
                .flip();
    }

    /** The header alone, for a payload that is written after it. */
    public ByteBuffer encode() {
        return start(false).flip();
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public boolean hasFields() {
        return type == HEADERS || type == CONTINUATION;
    }

    /** Narrows the whole payload of DATA or HEADERS to its content, without padding and priority. */
    public ByteBuffer content(ByteBuffer payload) throws ProtocolException {
        int before = (has(PADDED) ? 1 : 0) + (type == HEADERS && has(HAS_PRIORITY) ? PRIORITY_SIZE : 0);
        require(before <= length);
        int after = has(PADDED) ? Byte.toUnsignedInt(payload.get(payload.position())) : 0;
        require(before + after <= length);
        return payload.limit(payload.limit() - after).position(payload.position() + before);
    }

    /** A breach of the framing ends the whole connection. */
    public static void require(boolean condition) throws ProtocolException {
        if (!condition) {
            throw new ProtocolException("The peer broke the rules of HTTP/2");
        }
    }

    private ByteBuffer start(boolean withPayload) {
        return ByteBuffer.allocate(SIZE + (withPayload ? length : 0))
                .putInt(length << 8 | type)
                .put((byte) flags)
                .putInt(stream);
    }
}
