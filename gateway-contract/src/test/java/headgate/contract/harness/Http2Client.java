package headgate.contract.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersDecoder;
import io.netty.handler.codec.http2.Http2HeadersEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * HTTP/2 frame by frame (RFC 9113), for what a real client would not do. It reads only while a test waits, and grants
 * no window unless told to.
 */
public final class Http2Client {
    public static final int MAX_CONCURRENT_STREAMS = 3;
    public static final int INITIAL_WINDOW_SIZE = 4;

    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int PING = 6;
    private static final int GOAWAY = 7;
    private static final int WINDOW_UPDATE = 8;
    private static final int CONTINUATION = 9;
    private static final int END_STREAM = 1;
    private static final int ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int CANCEL = 8;
    private static final int MAX_FRAME = 16_384;

    private final Wire wire;
    private final Http2HeadersEncoder encoder = new DefaultHttp2HeadersEncoder();
    private final Http2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(true, 1 << 20);
    private final Map<Integer, Stream> streams = new HashMap<>();
    private final Map<Integer, Integer> settings = new HashMap<>();
    private final StringBuilder fieldBlock = new StringBuilder();
    private boolean fieldBlockEndsStream;
    private boolean toldToGoAway;
    private boolean closed;
    private int pongs;
    private long connectionWindow = 65_535;

    public Http2Client(Wire wire) {
        this.wire = wire;
        wire.send("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
        write(SETTINGS, 0, 0, "");
        sync();
    }

    public Wire wire() {
        return wire;
    }

    public int setting(int id) {
        return settings.get(id);
    }

    /** Sets the window of every stream, those that are open included. */
    public void setWindow(int bytes) {
        write(SETTINGS, 0, 0, "\0" + (char) INITIAL_WINDOW_SIZE + int32(bytes));
    }

    public void widenConnectionWindow(int bytes) {
        write(WINDOW_UPDATE, 0, 0, int32(bytes));
    }

    /** How many more body bytes the gateway has said that this connection may send. */
    public long connectionWindow() {
        return connectionWindow;
    }

    public Stream get(String path, String... fields) {
        return open("GET", path, true, fields);
    }

    /** Sends a request head whose body is still to come. */
    public Stream begin(String method, String path, String... fields) {
        return open(method, path, false, fields);
    }

    /** Sends a GET whose pseudo-fields are in one frame, and whose fields follow in another after {@code between}. */
    public Stream getInTwoFrames(Runnable between, String... fields) {
        Stream stream = new Stream(2 * streams.size() + 1);
        streams.put(stream.id, stream);
        write(HEADERS, END_STREAM, stream.id, encode(stream.id, pseudoFields("GET", "/")));
        between.run();
        write(CONTINUATION, END_HEADERS, stream.id, encode(stream.id, new DefaultHttp2Headers(false), fields));
        return stream;
    }

    /** Says that this client will open no more streams. */
    public void goAway() {
        write(GOAWAY, 0, 0, int32(0) + int32(0));
    }

    /** Returns once the gateway has read all that was sent, or has closed the connection. */
    public void sync() {
        int expected = pongs + 1;
        write(PING, 0, 0, "contract");
        readUntil(() -> pongs == expected);
    }

    /** Waits for GOAWAY or the end of the connection, and tells whether GOAWAY came. */
    public boolean awaitGoAway() {
        readUntil(() -> toldToGoAway);
        return toldToGoAway;
    }

    private Stream open(String method, String path, boolean ends, String... fields) {
        Stream stream = new Stream(2 * streams.size() + 1);
        streams.put(stream.id, stream);
        writeFields(stream.id, pseudoFields(method, path), ends, fields);
        return stream;
    }

    private static Http2Headers pseudoFields(String method, String path) {
        return new DefaultHttp2Headers(false)
                .method(method)
                .scheme("https")
                .authority(Http.HOST)
                .path(path);
    }

    private String encode(int id, Http2Headers all, String... fields) {
        for (String field : fields) {
            String[] nameAndValue = field.split(": ", 2);
            all.add(nameAndValue[0], nameAndValue[1]);
        }
        ByteBuf encoded = Unpooled.wrappedBuffer(new byte[1 << 17]).clear();
        try {
            encoder.encodeHeaders(id, all, encoded);
        } catch (Http2Exception e) {
            throw new AssertionError(e);
        }
        return encoded.toString(ISO_8859_1);
    }

    private void writeFields(int id, Http2Headers all, boolean ends, String... fields) {
        String block = encode(id, all, fields);
        for (int at = 0; at < block.length(); at += MAX_FRAME) {
            int end = Math.min(block.length(), at + MAX_FRAME);
            int flags = (at == 0 && ends ? END_STREAM : 0) | (end == block.length() ? END_HEADERS : 0);
            write(at == 0 ? HEADERS : CONTINUATION, flags, id, block.substring(at, end));
        }
    }

    private void write(int type, int flags, int id, String payload) {
        connectionWindow -= type == DATA ? payload.length() : 0;
        String frame = int32(payload.length()).substring(1) + (char) type + (char) flags + int32(id) + payload;
        Wire.untilCut(() -> wire.send(frame));
    }

    private void readUntil(BooleanSupplier done) {
        try {
            while (!closed && !done.getAsBoolean()) {
                ByteBuffer header = buffer("\0" + wire.read(9));
                String payload = wire.read(header.getInt());
                receive(header.get(), header.get(), streams.get(header.getInt()), payload);
            }
        } catch (Cut e) {
            closed = true;
        }
    }

    private void receive(int type, int flags, Stream stream, String payload) {
        switch (type) {
            case DATA -> {
                stream.body.append(payload);
                stream.ended = (flags & END_STREAM) != 0;
            }
            case HEADERS, CONTINUATION -> {
                fieldBlock.append(payload);
                if (type == HEADERS) {
                    fieldBlockEndsStream = (flags & END_STREAM) != 0;
                }
                if ((flags & END_HEADERS) != 0) {
                    stream.receiveFields(decodeFieldBlock(stream.id));
                    stream.ended = fieldBlockEndsStream;
                }
            }
            case RST_STREAM -> stream.wasReset = true;
            case SETTINGS -> {
                for (ByteBuffer pairs = buffer(payload); pairs.hasRemaining(); ) {
                    settings.put((int) pairs.getShort(), pairs.getInt());
                }
                if ((flags & ACK) == 0) {
                    write(SETTINGS, ACK, 0, "");
                }
            }
            case PING -> {
                if ((flags & ACK) == 0) {
                    write(PING, ACK, 0, payload);
                } else {
                    pongs++;
                }
            }
            case WINDOW_UPDATE ->
                connectionWindow += stream == null ? buffer(payload).getInt() : 0;
            case GOAWAY -> toldToGoAway = true;
            default -> {}
        }
    }

    private Http2Headers decodeFieldBlock(int id) {
        try {
            return decoder.decodeHeaders(id, Unpooled.wrappedBuffer(buffer(fieldBlock.toString())));
        } catch (Http2Exception e) {
            throw new AssertionError(e);
        } finally {
            fieldBlock.setLength(0);
        }
    }

    private static ByteBuffer buffer(String bytes) {
        return ByteBuffer.wrap(bytes.getBytes(ISO_8859_1));
    }

    private static String int32(int value) {
        return new String(ByteBuffer.allocate(4).putInt(value).array(), ISO_8859_1);
    }

    /** One request and its response. */
    public final class Stream {
        private final int id;
        private final StringBuilder body = new StringBuilder();
        private final List<Integer> interim = new ArrayList<>();
        private List<String> trailers = List.of();
        private Head head;
        private boolean ended;
        private boolean wasReset;

        private Stream(int id) {
            this.id = id;
        }

        /** Sends one frame of the body. */
        public Stream send(String data) {
            write(DATA, 0, id, data);
            return this;
        }

        public Stream end(String data) {
            write(DATA, END_STREAM, id, data);
            return this;
        }

        public Stream endWithTrailers(String... fields) {
            writeFields(id, new DefaultHttp2Headers(false), true, fields);
            return this;
        }

        public void reset() {
            write(RST_STREAM, 0, id, int32(CANCEL));
        }

        /** True if the gateway has reset this stream, by the frames read so far. */
        public boolean wasReset() {
            return wasReset;
        }

        public List<Integer> awaitInterim() {
            readUntil(() -> !interim.isEmpty() || head != null || wasReset);
            return interim;
        }

        /** Waits for the head and this many bytes of the body, and gives the body so far. */
        public String awaitBody(int length) {
            readUntil(() -> (head != null && body.length() >= length) || ended || wasReset);
            return body.toString();
        }

        /** Waits for the stream's end. With no head by then, the status is 0. */
        public Message response() {
            readUntil(() -> ended || wasReset);
            return new Message(head == null ? new Head("HTTP/2 0", List.of()) : head, body.toString(), trailers, ended);
        }

        private void receiveFields(Http2Headers fields) {
            List<String> lines = new ArrayList<>();
            fields.forEach(field -> lines.add(field.getKey() + ": " + field.getValue()));
            lines.removeIf(line -> line.startsWith(":"));
            if (head != null) {
                trailers = lines;
            } else if (fields.status().charAt(0) == '1') {
                interim.add(Integer.parseInt(fields.status().toString()));
            } else {
                head = new Head("HTTP/2 " + fields.status(), lines);
            }
        }
    }
}
