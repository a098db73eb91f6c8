package headgate.contract.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * One end of a connection. It writes any bytes, reads HTTP/1 strictly, and throws {@link Cut} when the peer is gone.
 */
public final class Wire implements AutoCloseable {
    private static final int BLOCK = 32 * 1024;

    private final Socket tcp;
    private final Socket socket;
    private final InputStream in;

    /** Speaks through {@code socket}, which is {@code tcp} itself or TLS on top of it. */
    Wire(Socket tcp, Socket socket) throws IOException {
        this.tcp = tcp;
        this.socket = socket;
        in = new BufferedInputStream(socket.getInputStream());
    }

    public static Wire to(int port) {
        return to(port, UnaryOperator.identity());
    }

    public static Wire to(int port, UnaryOperator<Socket> tls) {
        return to(port, new Socket(), tls);
    }

    static Wire to(int port, Socket tcp, UnaryOperator<Socket> layer) {
        try {
            prepare(tcp);
            tcp.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return new Wire(tcp, layer.apply(tcp));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void prepare(Socket tcp) throws IOException {
        tcp.setTcpNoDelay(true);
        tcp.setSoTimeout((int) Waiting.PATIENCE.toMillis());
    }

    public Socket socket() {
        return socket;
    }

    public Wire send(String bytes) {
        return io(() -> {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            return this;
        });
    }

    /** For bytes that the peer may take late or never. */
    public Wire sendInBackground(String bytes) {
        Waiting.spawn(() -> untilCut(() -> send(bytes)));
        return this;
    }

    /** Sends chunks in the background until the connection ends, and counts their bytes. */
    public AtomicLong floodWithChunks() {
        AtomicLong sent = new AtomicLong();
        String chunk = Http.chunk(Http.noise(BLOCK));
        Waiting.spawn(() -> untilCut(() -> {
            while (!tcp.isClosed()) {
                send(chunk);
                sent.addAndGet(BLOCK);
            }
        }));
        return sent;
    }

    /** Sends a request and reads its response. */
    public Message fetch(String request) {
        return send(request).response();
    }

    public Head head() {
        return new Head(line(), fieldLines());
    }

    /** The next response, to a request other than HEAD. */
    public Message response() {
        return body(head());
    }

    /** The body that follows this head, as far as it arrives. */
    public Message body(Head head) {
        boolean isResponse = head.startLine().startsWith("HTTP/");
        StringBuilder body = new StringBuilder();
        List<String> trailers = List.of();
        try {
            if (isResponse && (head.status() < 200 || head.status() == 204 || head.status() == 304)) {
                return new Message(head, "", trailers, true);
            } else if (!head.values("Transfer-Encoding").isEmpty()) {
                assertThat(head.value("Transfer-Encoding")).isEqualToIgnoringCase("chunked");
                assertThat(head.values("Content-Length")).isEmpty();
                for (String chunk = chunk(); !chunk.isEmpty(); chunk = chunk()) {
                    body.append(chunk);
                }
                trailers = fieldLines();
            } else if (!head.values("Content-Length").isEmpty()) {
                body.append(read(Integer.parseInt(head.value("Content-Length"))));
            } else if (isResponse) {
                body.append(new String(io(in::readAllBytes), ISO_8859_1));
            }
            return new Message(head, body.toString(), trailers, true);
        } catch (Cut e) {
            return new Message(head, body.toString(), trailers, false);
        }
    }

    /** The data of as many chunks as hold {@code length} bytes, since a proxy may cut them anew. */
    public String chunks(int length) {
        StringBuilder data = new StringBuilder();
        while (data.length() < length) {
            data.append(chunk());
        }
        return data.toString();
    }

    private String chunk() {
        String data = read(Integer.parseInt(line(), 16));
        if (!data.isEmpty()) {
            assertThat(line()).as("the end of a chunk").isEmpty();
        }
        return data;
    }

    public String read(int length) {
        byte[] bytes = io(() -> in.readNBytes(length));
        if (bytes.length < length) {
            throw new Cut();
        }
        return new String(bytes, ISO_8859_1);
    }

    public boolean hasInput() {
        return io(in::available) > 0;
    }

    /** Waits for the peer to close or reset the connection, and gives what came before. */
    public String rest() {
        StringBuilder rest = new StringBuilder();
        byte[] block = new byte[BLOCK];
        untilCut(() -> {
            for (int count = io(() -> in.read(block)); count >= 0; count = io(() -> in.read(block))) {
                rest.append(new String(block, 0, count, ISO_8859_1));
            }
        });
        return rest.toString();
    }

    /** The peer ends the connection with nothing more to say. */
    public void assertEnds() {
        assertThat(rest()).isEmpty();
    }

    public void halfClose() {
        io(() -> {
            socket.shutdownOutput();
            return this;
        });
    }

    public void reset() {
        untilCut(() -> io(() -> {
            tcp.setSoLinger(true, 0);
            return this;
        }));
        close();
    }

    @Override
    public void close() {
        io(() -> {
            tcp.close();
            return this;
        });
    }

    private List<String> fieldLines() {
        List<String> lines = new ArrayList<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            lines.add(line);
        }
        return lines;
    }

    private String line() {
        StringBuilder line = new StringBuilder();
        for (int next = io(in::read); next != '\n'; next = io(in::read)) {
            if (next < 0) {
                throw new Cut();
            }
            line.append((char) next);
        }
        assertThat(line.indexOf("\r"))
                .as("the only CR in '%s'", line)
                .isNotNegative()
                .isEqualTo(line.length() - 1);
        return line.substring(0, line.length() - 1);
    }

    /** Runs work whose expected end is that the peer goes away. */
    public static void untilCut(Runnable work) {
        try {
            work.run();
        } catch (Cut expected) {
            // What the peer did is judged by whoever reads from it.
        }
    }

    private interface Io<T> {
        T run() throws IOException;
    }

    private static <T> T io(Io<T> io) {
        try {
            return io.run();
        } catch (SocketTimeoutException e) {
            throw new AssertionError("Nothing arrived within " + Waiting.PATIENCE, e);
        } catch (IOException e) {
            throw new Cut(e);
        }
    }
}
