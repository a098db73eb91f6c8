package headgate.loom;

import headgate.core.http.Fields;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.WireLimits;
import io.undertow.UndertowOptions;
import io.undertow.connector.ByteBufferPool;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpOpenListener;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.util.CharArrayBuffer;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.ConduitStreamSourceChannel;
import org.xnio.conduits.EmptyStreamSourceConduit;
import org.xnio.conduits.NullStreamSinkConduit;
import org.xnio.conduits.StreamSourceConduit;

/**
 * Undertow's HTTP/1 connector, fed from an inlet one request head at a time. It runs on the I/O thread.
 *
 * <p>Undertow's exchange ends as soon as the head is parsed, and bodies and responses go past it. Left to itself,
 * Undertow 2.4 stops watching the socket during a call, ends a broken body cleanly, reorders a response's fields,
 * drops a 304's length and closes on an unread upload.
 */
final class HeadParser {
    /** What the bytes so far amount to. */
    sealed interface Result {}

    record Head(String method, String target, Protocol protocol, Fields fields) implements Result {}

    record Refused(Reason reason) implements Result {}

    enum Incomplete implements Result {
        INCOMPLETE
    }

    private static final byte[] NOTHING = {};

    private final Inlet inlet;
    private final int maxHead;
    private final Feed feed;

    /** The head so far, as it was sent. */
    private byte[] raw = NOTHING;

    private int rawSize;
    private boolean parsing;
    private @Nullable HttpServerExchange parsed;

    HeadParser(Link link, HttpOpenListener undertow, int maxHead) {
        this.inlet = link.inlet;
        this.maxHead = maxHead;
        this.feed = new Feed(link.channel());
        undertow.handleEvent(feed);
    }

    /** Makes a connector for any number of parsers. */
    static HttpOpenListener connector(ByteBufferPool buffers) {
        OptionMap options = OptionMap.builder()
                .set(UndertowOptions.DECODE_URL, false)
                .set(UndertowOptions.ALLOW_UNESCAPED_CHARACTERS_IN_URL, true)
                .set(UndertowOptions.MAX_HEADERS, WireLimits.MAX_FIELDS)
                // Bounded by the head's size, which is checked here so that the answer can be 431.
                .set(UndertowOptions.MAX_PARAMETERS, Integer.MAX_VALUE)
                .set(UndertowOptions.MAX_HEADER_SIZE, Integer.MAX_VALUE)
                .set(UndertowOptions.MAX_ENTITY_SIZE, -1L)
                .getMap();
        HttpOpenListener connector = new HttpOpenListener(buffers, options);
        connector.setRootHandler(exchange -> {
            HttpServerConnection connection = (HttpServerConnection) exchange.getConnection();
            ((Feed) connection.getChannel()).accept(exchange);
        });
        return connector;
    }

    /** True if part of a head has arrived. */
    boolean begun() {
        return rawSize > 0;
    }

    Result parse() {
        ConduitStreamSourceChannel source = feed.getSourceChannel();
        parsing = true;
        source.getReadListener().handleEvent(source);
        parsing = false;
        HttpServerExchange exchange = parsed;
        if (exchange != null) {
            Result head = headOf(exchange);
            parsed = null;
            raw = NOTHING;
            rawSize = 0;
            return head;
        }
        if (rawSize >= maxHead) {
            return new Refused(Reason.HEAD_TOO_LARGE);
        }
        if (feed.isWriteShutdown() || feed.getSinkChannel().getConduit().isWriteShutdown()) {
            // Undertow has answered 400, to nobody.
            return new Refused(rawLines() > WireLimits.MAX_FIELDS ? Reason.HEAD_TOO_LARGE : Reason.BAD_REQUEST);
        }
        return Incomplete.INCOMPLETE;
    }

    void close() {
        IoUtils.safeClose(feed);
    }

    private Result headOf(HttpServerExchange exchange) {
        String method = exchange.getRequestMethod().toString();
        // Undertow cannot tell "/a?" from "/a", so the target is cut from the line that it has accepted.
        int start = method.length() + 1;
        int end = start;
        while (raw[end] != ' ') {
            end++;
        }
        String target = new String(raw, start, end - start, StandardCharsets.ISO_8859_1);
        Protocol protocol = exchange.isHttp11() ? Protocol.HTTP_1_1 : Protocol.HTTP_1_0;
        try {
            Fields fields = hasRunOfBlanks() ? exactFields() : new HeaderMapFields(exchange.getRequestHeaders());
            return new Head(method, target, protocol, fields);
        } catch (IOException | HttpException e) {
            return new Refused(Reason.BAD_REQUEST);
        }
    }

    private boolean hasRunOfBlanks() {
        boolean afterBlank = false;
        for (int i = 0; i < rawSize; i++) {
            boolean blank = raw[i] == ' ' || raw[i] == '\t';
            if (blank && afterBlank) {
                return true;
            }
            afterBlank = blank;
        }
        return false;
    }

    /** Undertow 2.4 shortens a run of blanks within a value, which breaks signatures. HttpCore does not. */
    private Fields exactFields() throws IOException, HttpException {
        InputStream head = new ByteArrayInputStream(raw, 0, rawSize);
        SessionInputBuffer lines = new SessionInputBufferImpl(rawSize);
        lines.readLine(new CharArrayBuffer(64), head);
        return ParsedFields.read(lines, head);
    }

    private int rawLines() {
        int lines = 0;
        for (int i = 0; i < rawSize; i++) {
            lines += raw[i] == '\n' ? 1 : 0;
        }
        return lines;
    }

    /** Gives Undertow bytes up to the first empty line, so that the body and the next request stay in the inlet. */
    private int supply(ByteBuffer into) {
        ByteBuffer piece = skipLeadingLineEnds();
        if (piece == null) {
            return 0;
        }
        byte[] bytes = piece.array();
        int start = piece.position();
        int limit = start + Math.min(piece.remaining(), Math.min(into.remaining(), maxHead - rawSize));
        int end = start;
        while (end < limit) {
            // Near the start, the rest of an empty line may be in an earlier piece, so any line's end is a stop.
            if (bytes[end++] == '\n' && (end - start < 3 || bytes[end - 3] == '\n')) {
                break;
            }
        }
        remember(bytes, start, end - start);
        into.put(bytes, start, end - start);
        piece.position(end);
        return end - start;
    }

    /** RFC 9112, section 2.2. */
    private @Nullable ByteBuffer skipLeadingLineEnds() {
        ByteBuffer piece = inlet.peek();
        while (piece != null && rawSize == 0 && isLineEnd(piece.get(piece.position()))) {
            piece.get();
            piece = inlet.peek();
        }
        return piece;
    }

    private static boolean isLineEnd(byte b) {
        return b == '\r' || b == '\n';
    }

    private void remember(byte[] bytes, int start, int count) {
        if (raw.length - rawSize < count) {
            raw = Arrays.copyOf(raw, Math.max(rawSize + count, 2 * rawSize));
        }
        System.arraycopy(bytes, start, raw, rawSize, count);
        rawSize += count;
    }

    /** The connection that Undertow sees. It reads from the inlet, and what it writes is dropped. */
    private final class Feed extends StreamConnection {
        private final StreamConnection real;

        Feed(StreamConnection real) {
            super(real.getIoThread());
            this.real = real;
            setSinkConduit(new NullStreamSinkConduit(thread));
            setSourceConduit(new AbstractStreamSourceConduit<StreamSourceConduit>(new EmptyStreamSourceConduit(thread)) {
                @Override
                public int read(ByteBuffer into) {
                    return parsing ? supply(into) : 0;
                }

                /** Reads happen only within {@link #parse}. */
                @Override
                public void resumeReads() {}

                @Override
                public void wakeupReads() {}
            });
        }

        void accept(HttpServerExchange exchange) {
            parsed = exchange;
            exchange.setPersistent(true);
            Connectors.terminateRequest(exchange);
            Connectors.terminateResponse(exchange);
        }

        @Override
        public SocketAddress getPeerAddress() {
            return real.getPeerAddress();
        }

        @Override
        public SocketAddress getLocalAddress() {
            return real.getLocalAddress();
        }
    }
}
