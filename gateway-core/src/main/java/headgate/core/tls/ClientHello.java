package headgate.core.tls;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Finds the server's name in a client's first TLS message (RFC 8446, section 4.1.2, and RFC 6066, section 3). It judges
 * nothing: the JDK reads the same bytes, bounds their number, and refuses what is malformed.
 */
final class ClientHello {
    private static final int HANDSHAKE_RECORD = 22;
    private static final int MESSAGE_HEAD = 4;
    private static final int VERSION_AND_RANDOM = 34;
    private static final int SERVER_NAME = 0;
    private static final int LONGEST_NAME = 255;

    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private int length = -1;
    private @Nullable String name;

    /** Takes whole records, of which the message may fill several. Returns true once it wants no more. */
    boolean read(ByteBuffer records) {
        try {
            while (records.hasRemaining() && !isWhole()) {
                if (records.get() != HANDSHAKE_RECORD) {
                    return true;
                }
                records.getShort();
                message.writeBytes(bytes(vector(records, 2)));
            }
            if (!isWhole()) {
                return false;
            }
            findName(ByteBuffer.wrap(message.toByteArray()).position(MESSAGE_HEAD));
        } catch (BufferUnderflowException _) {
            // A hello may end before its extensions.
        }
        return true;
    }

    /** As the client spelt it, or null if it gave none. */
    @Nullable
    String name() {
        return name;
    }

    private boolean isWhole() {
        if (length < 0 && message.size() >= MESSAGE_HEAD) {
            length = ByteBuffer.wrap(message.toByteArray()).getInt() & 0xFFFFFF;
        }
        return length >= 0 && message.size() >= MESSAGE_HEAD + length;
    }

    private void findName(ByteBuffer hello) {
        hello.get(new byte[VERSION_AND_RANDOM]);
        vector(hello, 1); // The session's id.
        vector(hello, 2); // The cipher suites.
        vector(hello, 1); // The compression methods.
        for (ByteBuffer extensions = vector(hello, 2); extensions.hasRemaining(); ) {
            int type = extensions.getShort();
            ByteBuffer data = vector(extensions, 2);
            if (type == SERVER_NAME) {
                ByteBuffer names = vector(data, 2);
                names.get(); // The kind of name, of which there is one.
                byte[] text = bytes(vector(names, 2));
                name = text.length > LONGEST_NAME ? null : new String(text, StandardCharsets.ISO_8859_1);
            }
        }
    }

    /** Reads a length of so many bytes, and then that much. */
    private static ByteBuffer vector(ByteBuffer from, int lengthBytes) {
        int size = lengthBytes == 1 ? Byte.toUnsignedInt(from.get()) : Short.toUnsignedInt(from.getShort());
        if (size > from.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer content = from.slice(from.position(), size);
        from.position(from.position() + size);
        return content;
    }

    private static byte[] bytes(ByteBuffer all) {
        byte[] bytes = new byte[all.remaining()];
        all.get(bytes);
        return bytes;
    }
}
