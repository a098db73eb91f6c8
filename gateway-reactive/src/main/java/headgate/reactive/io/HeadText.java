package headgate.reactive.io;

import headgate.core.http.FieldSink;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Spells out an HTTP/1 head, one byte a char. Netty's encoder would write a target as UTF-8, which alters raw bytes.
 */
public final class HeadText implements FieldSink {
    private byte[] bytes = new byte[4096];
    private int length;

    public HeadText requestLine(String method, String target) {
        length = 0;
        return text(method).single(' ').text(target).text(" HTTP/1.1\r\n");
    }

    public HeadText statusLine(int status, String phrase) {
        length = 0;
        text("HTTP/1.1 ");
        return digit(status / 100)
                .digit(status / 10)
                .digit(status)
                .single(' ')
                .text(phrase)
                .lineEnd();
    }

    /** The last chunk's line, which trailers may follow. */
    HeadText lastChunk() {
        length = 0;
        return text("0\r\n");
    }

    @Override
    public void add(String name, String value) {
        text(name).single(':').single(' ').text(value).lineEnd();
    }

    /** The size with the closing empty line. */
    int size() {
        return length + 2;
    }

    /** Closes the head with its empty line, and copies it out. */
    void endInto(ByteBuf out) {
        lineEnd();
        out.writeBytes(bytes, 0, length);
    }

    @SuppressWarnings("deprecation") // This form copies the low byte of each char, with no array in between.
    private HeadText text(String text) {
        int size = text.length();
        if (length + size + 8 > bytes.length) {
            // The spare bytes are for the single ones that follow a text.
            bytes = Arrays.copyOf(bytes, 2 * (length + size + 8));
        }
        text.getBytes(0, size, bytes, length);
        length += size;
        return this;
    }

    private HeadText lineEnd() {
        return single('\r').single('\n');
    }

    private HeadText digit(int number) {
        return single((char) ('0' + number % 10));
    }

    private HeadText single(char c) {
        bytes[length++] = (byte) c;
        return this;
    }
}
