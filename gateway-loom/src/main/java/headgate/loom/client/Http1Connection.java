package headgate.loom.client;

import headgate.core.call.Failure;
import headgate.core.http.Forwarding;
import headgate.core.http.Framing;
import headgate.core.http.Problem;
import headgate.core.http.Reason;
import headgate.loom.io.BodyReader;
import headgate.loom.io.HeadReader;
import headgate.loom.io.Link;
import headgate.loom.io.Loop;
import io.undertow.conduits.ReadDataStreamSourceConduit;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpOpenListener;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.util.SameThreadExecutor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.hc.core5.http.ParseException;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;

/**
 * The guard on a client's HTTP/1 connection. It reads each head, and times the client between requests.
 *
 * <p>Undertow's parser shortens runs of blanks, and refuses a stray {@code %} and a 128th line of one name. So it gets
 * a stand-in head, which says only whether a body follows, and makes its exchange from that.
 */
final class Http1Connection implements Loop.Member, ClientSocket.Guard {
    private static final byte[] WITHOUT_BODY = "GET / HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] WITH_BODY =
            "PUT / HTTP/1.0\r\nContent-Length: 1\r\n\r\n".getBytes(StandardCharsets.US_ASCII);

    final Client client;
    private final Listener listener;
    private final Link link;
    private final ClientSocket socket;
    private @Nullable HeadReader reader;
    private byte @Nullable [] standIn;
    private @Nullable HttpServerExchange opened;
    private boolean first = true;

    /** While this is set, the inlet and the outlet belong to it. */
    private volatile @Nullable Http1Exchange current;

    private volatile long deadline;
    private volatile boolean idle;
    private volatile boolean over;

    /** @param headDeadline for the first request, whose time runs from the moment of connecting */
    Http1Connection(Client client, Listener listener, long headDeadline) {
        this.client = client;
        this.listener = listener;
        this.link = client.link();
        this.socket = new ClientSocket(link, this);
        this.deadline = headDeadline;
    }

    /** Makes Undertow's side of any number of connections. */
    static HttpOpenListener connector(Loop loop) {
        HttpOpenListener connector = new HttpOpenListener(loop.undertowBuffers, Listener.UNDERTOW_OPTIONS);
        connector.setRootHandler(exchange -> {
            var socket = (ClientSocket) ((HttpServerConnection) exchange.getConnection()).getChannel();
            exchange.dispatch(SameThreadExecutor.INSTANCE, () -> ((Http1Connection) socket.guard).opened = exchange);
        });
        return connector;
    }

    void start() {
        link.ownedBy(this);
        link.inlet.listen(this::arrived);
        link.outlet.listen(this::written);
        arrived();
    }

    private void arrived() {
        Http1Exchange running = current;
        if (running != null) {
            running.ring();
            socket.signalInput();
        } else if (!over) {
            try {
                readHead();
            } catch (ParseException e) {
                refuse(Reason.BAD_REQUEST);
            }
        }
    }

    private void written() {
        Http1Exchange running = current;
        if (running != null) {
            running.ringIfAwaitingRoom();
            socket.signalRoom();
        }
    }

    private void readHead() throws ParseException {
        if (link.inlet.quiet()) {
            return;
        }
        boolean ended = link.inlet.ended();
        HeadReader head = reader == null ? new HeadReader(HeadReader.Kind.REQUEST) : reader;
        reader = head;
        int maxHead = listener.limits.maxHead();
        if (head.read(link.inlet, maxHead)) {
            reader = null;
            client.connection().holdsInput(0);
            begin(head);
        } else if (head.size() >= maxHead) {
            refuse(Reason.HEAD_TOO_LARGE);
        } else if (begun() && isNotHttp(head.firstByte())) {
            refuse(Reason.BAD_REQUEST);
        } else if (ended) {
            over = true;
            link.close();
        } else if (!client.connection().holdsInput(head.memory())) {
            refuse(Reason.MEMORY_EXHAUSTED);
        } else if (idle && begun()) {
            idle = false;
            deadline = System.nanoTime() + listener.limits.headTimeout().toNanos();
        }
    }

    /** As when a client speaks TLS to a plain port. */
    private static boolean isNotHttp(int first) {
        return first != '\r' && !Connectors.isValidTokenCharacter((byte) first);
    }

    private boolean begun() {
        return reader != null && reader.firstByte() >= 0;
    }

    private void begin(HeadReader read) throws ParseException {
        if (first && read.startLine().equals("PRI * HTTP/2.0")) {
            over = true;
            new Http2Connection(client, listener, deadline).start(read.size());
            return;
        }
        SentHead head = SentHead.parse(read);
        Framing framing = head.fields().first("Transfer-Encoding") == null ? Framing.LENGTH : Framing.CHUNKED;
        BodyReader body = new BodyReader(link.inlet, framing, head.length(), Failure.BAD_REQUEST, Failure.CLIENT_GONE);
        HttpServerExchange undertow = openExchange(!body.ended());
        if (undertow != null) {
            Http1Exchange exchange = new Http1Exchange(undertow, this, head, body);
            current = exchange;
            listener.dispatcher.accept(exchange);
        }
    }

    /** Returns null if the connection has closed. */
    private @Nullable HttpServerExchange openExchange(boolean hasBody) {
        standIn = hasBody ? WITH_BODY : WITHOUT_BODY;
        if (first) {
            first = false;
            listener.http1(link.loop).handleEvent(socket);
        } else {
            socket.readNow();
        }
        HttpServerExchange exchange = opened;
        opened = null;
        if (exchange != null && hasBody) {
            // In place of the decoder for the stand-in's length.
            var connection = (HttpServerConnection) exchange.getConnection();
            socket.getSourceChannel()
                    .setConduit(new ReadDataStreamSourceConduit(connection.getOriginalSourceConduit(), connection));
        }
        return exchange;
    }

    /** The exchange has ended. Runs on any thread. */
    void awaitNext() {
        deadline = System.nanoTime() + listener.limits.idleTimeout().toNanos();
        idle = true;
        client.connection().holdsInput(0);
        current = null;
        if (!over && !link.inlet.quiet()) {
            link.loop.execute(this::arrived);
        }
    }

    void closeGently() {
        if (!over) {
            over = true;
            link.linger();
        }
        IoUtils.safeClose(socket);
    }

    void closeSocket() {
        over = true;
        IoUtils.safeClose(socket);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        Http1Exchange running = current;
        if (running != null) {
            return running.supplyBody(into);
        }
        byte[] head = standIn;
        standIn = null;
        if (head == null) {
            return 0;
        }
        into.put(head);
        return head.length;
    }

    @Override
    public boolean readable() {
        Http1Exchange running = current;
        return running != null
                && !running.undertow.isRequestComplete()
                && (running.bodyArrivedWhole() || !link.inlet.quiet());
    }

    @Override
    public void write(ByteBuffer bytes) {
        Objects.requireNonNull(current).pass(bytes);
    }

    /**
     * A handler has left the body unread. With both halves closed, the socket would close before its answer is sent.
     */
    @Override
    public boolean endReads() {
        Http1Exchange running = current;
        if (running != null && !running.isClaimed()) {
            Connectors.terminateRequest(running.undertow);
        }
        return false;
    }

    @Override
    public boolean pacesWrites() {
        Http1Exchange running = current;
        return running != null && running.isClaimed() && !link.outlet.broken();
    }

    @Override
    public boolean holdsWholeResponse() {
        Http1Exchange running = current;
        return running != null && running.isWholeAndUnsent();
    }

    @Override
    public void socketClosed() {
        if (!over) {
            over = true;
            link.close();
        }
    }

    @Override
    public void closed() {
        Http1Exchange running = current;
        if (running == null || !running.isClaimed()) {
            closeSocket();
        }
    }

    @Override
    public void sweep(long now) {
        Http1Exchange running = current;
        if (running != null) {
            running.sweepHandlers();
        } else if (isLate(now)) {
            // It may be this thread that is late, as when a crowd connects, and not the client.
            link.inlet.fill();
            if (isLate(now) && begun()) {
                refuse(Reason.CLIENT_TIMEOUT);
            } else if (isLate(now)) {
                closeGently();
            }
        }
    }

    private boolean isLate(long now) {
        return current == null && !over && now - deadline >= 0;
    }

    /** Without a head there is no exchange and no call. */
    private void refuse(Reason reason) {
        reader = null;
        client.connection().holdsInput(0);
        listener.gateway.refused(client.connection(), reason);
        Problem problem = Problem.of(reason);
        link.outlet.add("HTTP/1.1 " + reason.status() + " " + reason.phrase() + "\r\n");
        problem.writeFields(link.outlet::addField, Forwarding.newRequestId(), true);
        link.outlet.add("\r\n").add(problem.body());
        closeGently();
    }
}
