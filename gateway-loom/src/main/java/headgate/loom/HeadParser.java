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
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;
import org.xnio.conduits.AbstractStreamSourceConduit;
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

    private static final int MAX_LINES_OF_ONE_NAME = Byte.MAX_VALUE;

    private final Link link;
    private final HttpOpenListener undertow;
    private final int maxHead;

    private @Nullable Feed feed;
    private RawHead raw = new RawHead();

    HeadParser(Link link, HttpOpenListener undertow, int maxHead) {
        this.link = link;
        this.undertow = undertow;
        this.maxHead = maxHead;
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
        return raw.size() > 0;
    }

    Result parse() {
        if (link.inlet.peek() == null) {
            return Incomplete.INCOMPLETE;
        }
        Feed fed = feed;
        if (fed == null) {
            fed = new Feed();
            feed = fed;
            undertow.handleEvent(fed);
        } else if (fed.isOpen()) {
            fed.getSourceChannel().getReadListener().handleEvent(fed.getSourceChannel());
        }
        Result result = resultOf(fed);
        if (result != Incomplete.INCOMPLETE) {
            raw = new RawHead();
            fed.parsed = null;
        }
        return result;
    }

    void close() {
        IoUtils.safeClose(feed);
        feed = null;
    }

    private Result resultOf(Feed fed) {
        HttpServerExchange exchange = fed.parsed;
        if (raw.hasBrokenLine()) {
            return new Refused(Reason.BAD_REQUEST);
        }
        if (exchange != null) {
            boolean usual = !raw.hasFoldedLine() && (exchange.isHttp11() || exchange.isHttp10());
            return usual ? headOf(exchange) : raw.reread();
        }
        if (fed.dislikedHost) {
            // The core judges Host. Undertow would refuse one that an absolute target overrides (RFC 9112, 3.2.2).
            close();
            return raw.reread();
        }
        if (fed.isOpen()) {
            return unfinished();
        }
        return raw.lines() > MAX_LINES_OF_ONE_NAME ? finishWithoutUndertow(fed) : new Refused(Reason.BAD_REQUEST);
    }

    /** Undertow may have refused the head only for its many lines. The core has a bound of its own on those. */
    private Result finishWithoutUndertow(Feed fed) {
        ByteBuffer unwanted = ByteBuffer.allocate(1024);
        int taken = 1;
        while (taken > 0 && !raw.complete()) {
            taken = fed.supply(unwanted.clear());
        }
        if (!raw.complete()) {
            return unfinished();
        }
        close();
        return raw.reread();
    }

    private Result unfinished() {
        return raw.size() >= maxHead ? new Refused(Reason.HEAD_TOO_LARGE) : Incomplete.INCOMPLETE;
    }

    private Head headOf(HttpServerExchange exchange) {
        String method = exchange.getRequestMethod().toString();
        Protocol protocol = exchange.isHttp11() ? Protocol.HTTP_1_1 : Protocol.HTTP_1_0;
        return new Head(method, raw.target(method), protocol, raw.fields());
    }

    /** RFC 9112, section 2.2. */
    private @Nullable ByteBuffer skipLeadingLineEnds() {
        ByteBuffer piece = link.inlet.peek();
        while (piece != null && !begun() && isLineEnd(piece.get(piece.position()))) {
            piece.get();
            piece = link.inlet.peek();
        }
        return piece;
    }

    private static boolean isLineEnd(byte b) {
        return b == '\r' || b == '\n';
    }

    /** The connection that Undertow sees. It reads from the inlet, and what it writes is dropped. */
    private final class Feed extends StreamConnection {
        @Nullable
        HttpServerExchange parsed;

        boolean dislikedHost;

        Feed() {
            super(link.loop.thread());
            setSinkConduit(new NullStreamSinkConduit(thread));
            setSourceConduit(
                    new AbstractStreamSourceConduit<StreamSourceConduit>(new EmptyStreamSourceConduit(thread)) {
                        @Override
                        public int read(ByteBuffer into) {
                            return supply(into);
                        }

                        // Reads happen only within parse().
                        @Override
                        public void resumeReads() {}

                        @Override
                        public void wakeupReads() {}
                    });
        }

        int supply(ByteBuffer into) {
            if (raw.complete()) {
                // Undertow reads past a head only to close the connection, after its own check of Host has failed.
                dislikedHost = true;
                return -1;
            }
            ByteBuffer piece = skipLeadingLineEnds();
            return piece == null ? 0 : raw.take(piece, maxHead - raw.size(), into);
        }

        void accept(HttpServerExchange exchange) {
            parsed = exchange;
            exchange.setPersistent(true);
            Connectors.terminateRequest(exchange);
            Connectors.terminateResponse(exchange);
        }

        @Override
        public SocketAddress getPeerAddress() {
            return link.channel().getPeerAddress();
        }

        @Override
        public SocketAddress getLocalAddress() {
            return link.channel().getLocalAddress();
        }
    }
}
