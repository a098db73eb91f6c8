package headgate.loom.client;

import java.nio.ByteBuffer;

/** The header of an HTTP/2 frame (RFC 9113, section 4.1), for the few frames that the guard reads or writes itself. */
record Frame(int length, int type, int flags, int stream) {
    static final int SIZE = 9;
    static final int MAX_LENGTH = 16_384;

    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int PRIORITY = 2;
    static final int RST_STREAM = 3;
    static final int GOAWAY = 7;
    static final int CONTINUATION = 9;

    static final int END_STREAM = 0x1;
    static final int END_HEADERS = 0x4;
    static final int PADDED = 0x8;
    static final int HAS_PRIORITY = 0x20;

    /** Reads it without moving the position. */
    static Frame at(ByteBuffer bytes) {
        int start = bytes.position();
        int first = bytes.getInt(start);
        return new Frame(first >>> 8, first & 0xff, bytes.get(start + 4), bytes.getInt(start + 5) & Integer.MAX_VALUE);
    }

    static ByteBuffer encode(int type, int flags, int stream, ByteBuffer payload) {
        return ByteBuffer.allocate(SIZE + payload.remaining())
                .putInt(payload.remaining() << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload)
                .flip();
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    boolean hasFields() {
        return type == HEADERS || type == CONTINUATION;
    }
}
