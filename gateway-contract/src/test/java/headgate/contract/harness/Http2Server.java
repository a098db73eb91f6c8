package headgate.contract.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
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

/** An HTTP/2 server whose every answer a test gives, frame by frame. Heads and answers must fit in one frame. */
public final class Http2Server implements AutoCloseable {
    private static final FrameFactory FRAMES = DefaultFrameFactory.INSTANCE;
    private static final int PREFACE_LENGTH = 24;
    private static final int MAX_FRAME = 16_384;

    private final ServerSocket listener;
    private final int maxStreams;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Stream> arrivals = new LinkedBlockingQueue<>();

    public Http2Server(int maxStreams) {
        this.maxStreams = maxStreams;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Waiting.spawn(this::accept);
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The next request whose head has come. */
    public Stream take() {
        return GrpcPeer.next(arrivals);
    }

    /** How many were ever accepted. */
    public int connections() {
        return connections.size();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        connections.forEach(Connection::close);
    }

    private void accept() {
        try {
            while (true) {
                Connection connection = new Connection(listener.accept());
                connections.add(connection);
                Waiting.spawn(connection::read);
            }
        } catch (IOException _) {
            // The test is over.
        }
    }

    private final class Connection {
        final Socket socket;
        final FrameOutputBuffer writer = new FrameOutputBuffer(MAX_FRAME);
        final HPackEncoder encoder = new HPackEncoder(4096, ISO_8859_1);
        final HPackDecoder decoder = new HPackDecoder(4096, ISO_8859_1);
        final Map<Integer, Stream> streams = new HashMap<>();

        Connection(Socket socket) {
            this.socket = socket;
        }

        void read() {
            try {
                socket.setTcpNoDelay(true);
                InputStream in = socket.getInputStream();
                in.readNBytes(PREFACE_LENGTH);
                write(FRAMES.createSettings(new H2Setting(H2Param.MAX_CONCURRENT_STREAMS, maxStreams)));
                FrameInputBuffer reader = new FrameInputBuffer(MAX_FRAME);
                while (true) {
                    take(reader.read(in));
                }
            } catch (IOException | UncheckedIOException | HPackException _) {
                close();
                streams.values().forEach(stream -> stream.ended(false));
            }
        }

        void take(RawFrame frame) throws IOException, HPackException {
            ByteBuffer content = frame.getLength() == 0 ? ByteBuffer.allocate(0) : frame.getPayloadContent();
            Stream stream = streams.get(frame.getStreamId());
            if (frame.isType(FrameType.SETTINGS) && !frame.isFlagSet(FrameFlag.ACK)) {
                write(FRAMES.createSettingsAck());
            } else if (frame.isType(FrameType.PING) && !frame.isFlagSet(FrameFlag.ACK)) {
                write(FRAMES.createPingAck(content));
            } else if (frame.isType(FrameType.RST_STREAM) && stream != null) {
                stream.ended(false);
                stream.reset.complete(content.getInt());
            } else if (frame.isType(FrameType.HEADERS)) {
                content.position(content.position() + (frame.isFlagSet(FrameFlag.PRIORITY) ? 5 : 0));
                List<String> lines = decoder.decodeHeaders(content).stream()
                        .map(field -> field.getName() + ": " + field.getValue())
                        .toList();
                if (stream == null) {
                    stream = new Stream(this, frame.getStreamId(), lines);
                    streams.put(stream.id, stream);
                    arrivals.add(stream);
                } else {
                    stream.trailers.addAll(lines);
                }
                endIfFlagged(stream, frame);
            } else if (frame.isType(FrameType.DATA)) {
                int length = content.remaining();
                stream.received(ISO_8859_1.decode(content).toString());
                if (length > 0) {
                    write(FRAMES.createWindowUpdate(0, length));
                    write(FRAMES.createWindowUpdate(stream.id, length));
                }
                endIfFlagged(stream, frame);
            }
        }

        void endIfFlagged(Stream stream, RawFrame frame) {
            if (frame.isFlagSet(FrameFlag.END_STREAM)) {
                stream.ended(true);
            }
        }

        synchronized void write(RawFrame frame) {
            try {
                writer.write(frame, socket.getOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        synchronized void writeFields(int id, boolean last, String... lines) {
            ByteArrayBuffer block = new ByteArrayBuffer(256);
            var fields = Arrays.stream(lines)
                    .map(line -> line.split(": ", 2))
                    .map(field -> new BasicHeader(field[0], field[1]))
                    .toList();
            try {
                encoder.encodeHeaders(block, fields, false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            write(FRAMES.createHeaders(id, ByteBuffer.wrap(block.toByteArray()), true, last));
        }

        void close() {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static final class Stream {
        public final int id;
        public final List<String> head;
        private final Connection connection;
        private final List<String> trailers = new ArrayList<>();
        private final CompletableFuture<Message> request = new CompletableFuture<>();
        private final CompletableFuture<Integer> reset = new CompletableFuture<>();

        private volatile String body = "";

        private Stream(Connection connection, int id, List<String> head) {
            this.connection = connection;
            this.id = id;
            this.head = head;
        }

        private synchronized void received(String piece) {
            body += piece;
        }

        private void ended(boolean whole) {
            request.complete(new Message(new Head("", head), body, trailers, whole));
        }

        /** Waits for the request's end. */
        public Message request() {
            return await(request);
        }

        public String bodySoFar() {
            return body;
        }

        /** Waits for RST_STREAM, and gives its code. */
        public H2Error awaitReset() {
            return H2Error.getByCode(await(reset));
        }

        public boolean sharesConnectionWith(Stream other) {
            return connection.equals(other.connection);
        }

        public Stream fields(String... lines) {
            connection.writeFields(id, false, lines);
            return this;
        }

        public Stream data(String data) {
            connection.write(FRAMES.createData(id, ISO_8859_1.encode(data), false));
            return this;
        }

        /** Ends the response with a head or with trailers. */
        public void lastFields(String... lines) {
            connection.writeFields(id, true, lines);
        }

        public void ok(String data) {
            fields(":status: 200");
            connection.write(FRAMES.createData(id, ISO_8859_1.encode(data), true));
        }

        public void reset(H2Error code) {
            connection.write(FRAMES.createResetStream(id, code));
        }

        public void goAway(int lastStreamId) {
            connection.write(FRAMES.createGoAway(lastStreamId, H2Error.NO_ERROR, null));
        }

        public void closeConnection() {
            connection.close();
        }

        private static <T> T await(CompletableFuture<T> event) {
            return event.orTimeout(Waiting.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }
}
