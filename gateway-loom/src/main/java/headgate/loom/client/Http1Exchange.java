package headgate.loom.client;

import headgate.core.call.Failure;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.core.http.Protocol;
import headgate.loom.io.BodyReader;
import headgate.loom.io.FieldList;
import headgate.loom.io.Link;
import headgate.loom.io.TransferException;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderMap;
import io.undertow.util.Headers;
import io.undertow.util.Protocols;
import io.undertow.util.StatusCodes;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSinkChannel;

/** One request on an HTTP/1 connection. */
final class Http1Exchange extends ClientExchange {
    private static final ByteBuffer LAST_CHUNK =
            ByteBuffer.wrap("0\r\n\r\n".getBytes(StandardCharsets.US_ASCII)).asReadOnlyBuffer();

    private final Http1Connection connection;
    private final Link link;
    private final BodyReader body;
    private final long sentBefore;
    private volatile long received;
    private boolean endsByClosing;
    private boolean firstByteSent;

    /** Lines to add to the head or to the last chunk, as Undertow writes it. */
    private @Nullable FieldList excess;

    private @Nullable FieldList responseTrailers;
    private byte lastOfHead;
    private boolean responseEnded;

    Http1Exchange(HttpServerExchange undertow, Http1Connection connection, SentHead head, BodyReader body) {
        super(undertow, connection.client, head);
        this.connection = connection;
        this.link = client.link();
        this.body = body;
        this.sentBefore = link.outlet.written();
    }

    /** Gives Undertow the body without its framing. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time reads the body.
    int supplyBody(ByteBuffer into) throws TransferException {
        ByteBuffer piece = into.hasRemaining() ? body.take(into.remaining()) : null;
        int count = piece == null ? 0 : piece.remaining();
        if (!client.connection().holdsInput(body.memory())) {
            throw new TransferException(Failure.MEMORY_EXHAUSTED);
        }
        if (piece != null) {
            into.put(piece);
            link.inlet.release();
            received += count;
        } else if (body.ended()) {
            Connectors.terminateRequest(undertow);
            return -1;
        }
        return count;
    }

    /** Passes on what Undertow writes, with the lines that it cannot write itself. */
    void pass(ByteBuffer bytes) {
        if (firstByteSent && bytes.hasRemaining()) {
            firstByteSent = false;
            bytes.get();
        }
        if (excess != null) {
            for (int at = bytes.position(); at < bytes.limit() && excess != null; lastOfHead = bytes.get(at++)) {
                if (lastOfHead == '\n' && bytes.get(at) == '\r') {
                    insert(excess, bytes, at);
                    excess = null;
                }
            }
        } else if (responseTrailers != null && isLastChunk(bytes)) {
            insert(responseTrailers, bytes, bytes.limit() - 2);
            responseTrailers = null;
        }
        link.outlet.add(bytes);
    }

    /** It may begin with the end of the chunk before. */
    private static boolean isLastChunk(ByteBuffer bytes) {
        int before = bytes.remaining() - LAST_CHUNK.remaining();
        return (before == 0 || before == 2)
                && bytes.slice(bytes.position() + before, LAST_CHUNK.remaining())
                        .equals(LAST_CHUNK);
    }

    private void insert(FieldList lines, ByteBuffer bytes, int at) {
        link.outlet.add(bytes.slice(bytes.position(), at - bytes.position()));
        bytes.position(at);
        lines.forEach(link.outlet::addField);
    }

    @Override
    public boolean gone() {
        return link.inlet.broken() || link.outlet.broken();
    }

    @Override
    public boolean endedInput() {
        return link.inlet.ended();
    }

    /**
     * A closed socket answers any byte with a reset, which only a later write reveals. The first byte of every response
     * is the same.
     */
    @Override
    public void probe() {
        if (!undertow.isResponseStarted()) {
            firstByteSent = true;
            link.outlet.add("H").flush();
        }
    }

    @Override
    public long sent() {
        return link.outlet.written();
    }

    @Override
    public boolean blocked() {
        return link.outlet.blocked();
    }

    @Override
    public boolean takesMore() {
        return link.outlet.flushIfFull();
    }

    @Override
    public long received() {
        return received;
    }

    @Override
    public Fields trailers() {
        return body.trailers();
    }

    @Override
    boolean bodyArrivedWhole() {
        return body.ended();
    }

    @Override
    void sendContinue() {
        pass(StandardCharsets.US_ASCII.encode("HTTP/1.1 100 Continue\r\n\r\n"));
        link.outlet.flush();
    }

    @Override
    StreamSinkChannel openResponse(Framing framing, boolean closes, FieldList excessLines) {
        HeaderMap fields = undertow.getResponseHeaders();
        int status = undertow.getStatusCode();
        boolean unsized = framing == Framing.CHUNKED || framing == Framing.UNTIL_CLOSE;
        boolean old = head().protocol() == Protocol.HTTP_1_0;
        boolean persistent = !closes && !(unsized && old);
        endsByClosing = unsized && old;
        excess = excessLines.isEmpty() ? null : excessLines;
        undertow.setPersistent(persistent).setProtocol(old ? Protocols.HTTP_1_0 : Protocols.HTTP_1_1);
        if (unsized && !old) {
            // Undertow would end a last response by closing, and then a cut one looks whole.
            fields.put(Headers.TRANSFER_ENCODING, "chunked");
        }
        if (status == StatusCodes.SWITCHING_PROTOCOLS) {
            String options = fields.getFirst(Headers.CONNECTION);
            undertow.getRequestHeaders().put(Headers.UPGRADE, "");
            undertow.setPersistent(true).upgradeChannel((_, _) -> {});
            fields.put(Headers.CONNECTION, options);
        }
        String length = fields.getFirst(Headers.CONTENT_LENGTH);
        boolean dated = fields.contains(Headers.DATE);
        StreamSinkChannel channel = undertow.getResponseChannel();

        // Undertow has just edited the head as an origin server would, and has yet to write it.
        undertow.setProtocol(Protocols.HTTP_1_1);
        if (status == StatusCodes.NOT_MODIFIED) {
            fields.put(Headers.CONTENT_LENGTH, length);
        } else if (status == StatusCodes.EXPECTATION_FAILED && persistent) {
            undertow.setPersistent(true);
            fields.remove(Headers.CONNECTION);
        }
        if (framing == Framing.NONE && head().method().equals("HEAD")) {
            fields.remove(Headers.TRANSFER_ENCODING);
        }
        if (!dated) {
            fields.remove(Headers.DATE);
        }
        if (old && undertow.isPersistent()) {
            fields.put(Headers.CONNECTION, "keep-alive");
        }
        return channel;
    }

    /** Undertow would write them as ASCII, and only as many as fit one buffer. */
    @Override
    void setTrailers(FieldList trailers) {
        if (undertow.getResponseHeaders().contains(Headers.TRANSFER_ENCODING)) {
            responseTrailers = trailers;
        }
    }

    @Override
    public void endResponse(Fields trailers) throws TransferException {
        responseEnded = true;
        super.endResponse(trailers);
    }

    /** False too for a client that has ended its input, since only a write tells whether it has left. */
    boolean isWholeAndUnsent() {
        return responseEnded && sent() == sentBefore && !endedInput() && !undertow.isUpgrade();
    }

    @Override
    public void finish() {
        if (undertow.isUpgrade()) {
            connection.closeGently();
        }
        terminate();
    }

    @Override
    public void abort() {
        if (undertow.isComplete() && !undertow.isUpgrade()) {
            return;
        }
        boolean stuck = !link.outlet.drained();
        link.outlet.flush();
        if (endsByClosing || stuck) {
            link.reset();
        } else {
            link.close();
        }
        connection.closeSocket();
    }

    @Override
    void completed(Runnable proceed) {
        boolean tunnel = undertow.isUpgrade() && isClaimed();
        if (!tunnel && !(undertow.isPersistent() && body.ended())) {
            undertow.setPersistent(false);
            connection.closeGently();
        }
        proceed.run();
        if (!tunnel) {
            connection.awaitNext();
        }
    }
}
