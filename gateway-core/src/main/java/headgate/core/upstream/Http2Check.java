package headgate.core.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import headgate.core.http.Fields;
import headgate.core.http.Grpc;
import headgate.core.http.Syntax;
import headgate.core.http.WireLimits;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http2.H2Error;
import org.apache.hc.core5.http2.config.H2Param;
import org.apache.hc.core5.http2.config.H2Setting;
import org.apache.hc.core5.http2.frame.DefaultFrameFactory;
import org.apache.hc.core5.http2.frame.FrameFactory;
import org.apache.hc.core5.http2.frame.FrameFlag;
import org.apache.hc.core5.http2.frame.FrameType;
import org.apache.hc.core5.http2.frame.RawFrame;
import org.apache.hc.core5.http2.hpack.HPackDecoder;
import org.apache.hc.core5.http2.hpack.HPackEncoder;
import org.apache.hc.core5.http2.hpack.HPackException;
import org.apache.hc.core5.http2.impl.io.FrameInputBuffer;
import org.apache.hc.core5.http2.impl.io.FrameOutputBuffer;
import org.apache.hc.core5.util.ByteArrayBuffer;

/** A health check's one exchange over HTTP/2, with HttpCore's frames and HPACK on a blocking socket. */
final class Http2Check {
    /** The fields are those of the head and of the trailers. */
    record Response(int status, Fields fields, ByteBuffer body) {}

    private static final FrameFactory FRAMES = DefaultFrameFactory.INSTANCE;
    private static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(ISO_8859_1);
    private static final int STREAM = 1;
    private static final int MAX_FRAME = 16_384;
    private static final int TABLE_SIZE = 4096;
    private static final int FRAME_TYPE_OFFSET = 3;
    private static final int PRIORITY_BYTES = 5;
    private static final int MAX_FRAMES = 64;

    private final InputStream in;
    private final OutputStream out;
    private final String scheme;
    private final String authority;
    private final FrameInputBuffer reader = new FrameInputBuffer(MAX_FRAME);
    private final FrameOutputBuffer writer = new FrameOutputBuffer(MAX_FRAME);
    private final HPackDecoder decoder = new HPackDecoder(TABLE_SIZE, ISO_8859_1);
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final List<Header> received = new ArrayList<>();
    private int status;
    private boolean ended;

    Http2Check(Socket socket, String scheme, String authority) throws IOException {
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
        this.out = new BufferedOutputStream(socket.getOutputStream());
        this.scheme = scheme;
        this.authority = authority;
        decoder.setMaxListSize(WireLimits.MAX_RESPONSE_HEAD);
    }

    /** The status of the final response. */
    int get(String path) throws IOException {
        sendHead("GET", path, List.of());
        return read(false).status;
    }

    Response call(String path, byte[] message) throws IOException {
        sendHead(
                "POST",
                path,
                List.of(new BasicHeader("content-type", Grpc.CONTENT_TYPE), new BasicHeader("te", "trailers")));
        writer.write(FRAMES.createData(STREAM, ByteBuffer.wrap(message), true), out);
        return read(true);
    }

    private void sendHead(String method, String path, List<Header> more) throws IOException {
        List<Header> head = new ArrayList<>(List.of(
                new BasicHeader(":method", method),
                new BasicHeader(":scheme", scheme),
                new BasicHeader(":authority", authority),
                new BasicHeader(":path", path),
                new BasicHeader("user-agent", HealthCheck.USER_AGENT)));
        head.addAll(more);
        ByteArrayBuffer encoded = new ByteArrayBuffer(256);
        new HPackEncoder(TABLE_SIZE, UTF_8).encodeHeaders(encoded, head, false);
        out.write(PREFACE);
        writer.write(FRAMES.createSettings(new H2Setting(H2Param.ENABLE_PUSH, 0)), out);
        writer.write(
                FRAMES.createHeaders(STREAM, ByteBuffer.wrap(encoded.toByteArray()), true, method.equals("GET")), out);
    }

    private Response read(boolean toTheEnd) throws IOException {
        out.flush();
        expectSettings();
        for (int frames = 0; status < 200 || block.size() > 0 || (toTheEnd && !ended); frames++) {
            if (frames == MAX_FRAMES) {
                throw new ProtocolException("no answer in " + MAX_FRAMES + " frames");
            }
            take(reader.read(in));
        }
        try {
            writer.write(FRAMES.createGoAway(0, H2Error.NO_ERROR, null), out);
            out.flush();
        } catch (IOException _) {
            // The server has answered, and may close first.
        }
        Fields fields = sink -> received.forEach(field -> sink.add(field.getName(), field.getValue()));
        return new Response(status, fields, ByteBuffer.wrap(body.toByteArray()));
    }

    private void expectSettings() throws IOException {
        in.mark(FRAME_TYPE_OFFSET + 1);
        byte[] start = in.readNBytes(FRAME_TYPE_OFFSET + 1);
        if (start.length <= FRAME_TYPE_OFFSET || start[FRAME_TYPE_OFFSET] != FrameType.SETTINGS.getValue()) {
            throw new ProtocolException("it does not speak HTTP/2");
        }
        in.reset();
    }

    private void take(RawFrame frame) throws IOException {
        ByteBuffer content = frame.getPayloadContent();
        byte[] bytes = new byte[content == null ? 0 : content.remaining()];
        if (content != null) {
            content.get(bytes);
        }
        if (frame.isType(FrameType.SETTINGS) && !frame.isFlagSet(FrameFlag.ACK)) {
            writer.write(FRAMES.createSettingsAck(), out);
            out.flush();
        } else if (frame.isType(FrameType.DATA)) {
            body.writeBytes(bytes);
            ended = frame.isFlagSet(FrameFlag.END_STREAM);
        } else if (frame.isType(FrameType.HEADERS)) {
            ended = frame.isFlagSet(FrameFlag.END_STREAM);
            addToBlock(frame, bytes, frame.isFlagSet(FrameFlag.PRIORITY) ? Math.min(PRIORITY_BYTES, bytes.length) : 0);
        } else if (frame.isType(FrameType.CONTINUATION)) {
            addToBlock(frame, bytes, 0);
        } else if (frame.isType(FrameType.RST_STREAM)) {
            throw new ProtocolException("it reset the stream");
        }
    }

    private void addToBlock(RawFrame frame, byte[] bytes, int from) throws IOException {
        block.write(bytes, from, bytes.length - from);
        if (!frame.isFlagSet(FrameFlag.END_HEADERS)) {
            return;
        }
        try {
            for (Header field : decoder.decodeHeaders(ByteBuffer.wrap(block.toByteArray()))) {
                received.add(field);
                if (field.getName().equals(":status")) {
                    status = (int) Syntax.contentLength(field.getValue());
                }
            }
        } catch (HPackException e) {
            throw new IOException("its head cannot be decoded", e);
        }
        block.reset();
    }
}
