package headgate.loom.io;

import headgate.core.http.FieldSink;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.hc.core5.util.ByteArrayBuffer;

/** Writes fields as HPACK literals, which use no table, so any thread may prepare them (RFC 7541, section 6.2.2). */
public final class FieldBlockWriter implements FieldSink {
    private static final int EMPTY_TABLE = 0x20;
    private static final int LITERAL = 0;

    private final ByteArrayBuffer block = new ByteArrayBuffer(512);

    /** For a block's start. It says that the table is empty, which suits whatever size the peer has asked for. */
    public FieldBlockWriter withoutTable() {
        block.append(EMPTY_TABLE);
        return this;
    }

    /** The name is in lower case. */
    @Override
    public void add(String name, String value) {
        block.append(LITERAL);
        addString(name);
        addString(value);
    }

    /** Adds the frames to the outlet. The first has this type and these flags, and any others are CONTINUATION. */
    public void writeTo(Outlet outlet, int type, int flags, int stream) {
        for (int start = 0; start < block.length(); start += Frame.MAX_LENGTH) {
            int length = Math.min(block.length() - start, Frame.MAX_LENGTH);
            int end = start + length == block.length() ? Frame.END_HEADERS : 0;
            Frame frame = start == 0
                    ? new Frame(length, type, flags | end, stream)
                    : new Frame(length, Frame.CONTINUATION, end, stream);
            outlet.add(frame.encode()).add(ByteBuffer.wrap(block.array(), start, length));
        }
    }

    /** RFC 7541, sections 5.1 and 5.2. */
    private void addString(String text) {
        block.append(Math.min(text.length(), 0x7f));
        for (int rest = text.length() - 0x7f; rest >= 0; rest = rest < 0x80 ? -1 : rest >> 7) {
            block.append(rest < 0x80 ? rest : rest | 0x80);
        }
        block.append(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    }
}
