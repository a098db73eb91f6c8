package headgate.core.call;

import headgate.core.config.PoolConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.FieldSink;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.Framing;
import headgate.core.http.HeaderEdits;
import headgate.core.observe.CallTracer;
import headgate.core.upstream.Endpoint;
import headgate.core.upstream.Http2Connections;
import headgate.core.upstream.Http2Wire;
import headgate.core.upstream.Server;
import headgate.core.upstream.StreamLease;
import java.net.BindException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One try at one server, and the rules for whether another may follow. It counts as in flight there until it ends. */
final class Attempt implements Step.Forward {
    /** What every attempt of one call sends. */
    record Message(
            Route route,
            ClientRequest request,
            Forwarding forwarding,
            ServerLogins logins,
            String target,
            MessageEdits edits,
            CallTracer.Trace trace,
            boolean bodyInMemory,
            @Nullable BodyPipes pipes,
            @Nullable ClientDeadline deadline,
            @Nullable Resends resends) {}

    final Server server;
    private final Message message;
    private final Endpoint endpoint;
    private final List<Server> triedBefore;
    private final boolean needsNewConnection;

    /** The address that this attempt uses, and after it those of the same server that the call has not tried. */
    private final List<Endpoint> addresses;

    private volatile @Nullable StreamLease<?> lease;
    private boolean connected;
    private boolean reused;
    private boolean ended;

    /** Written by whichever thread sends the body. */
    private volatile boolean sent;

    private long sentAt;

    private Attempt(Message message, Server server, List<Server> triedBefore, boolean needsNewConnection) {
        this(message, server, server.endpoints(), triedBefore, needsNewConnection);
    }

    private Attempt(
            Message message,
            Server server,
            List<Endpoint> addresses,
            List<Server> triedBefore,
            boolean needsNewConnection) {
        this.message = message;
        this.server = server;
        this.addresses = addresses;
        this.endpoint = message.logins.endpoint(
                message.route.servers(),
                server,
                addresses.getFirst(),
                message.forwarding.client(),
                message.request.logsIn());
        this.triedBefore = triedBefore;
        this.needsNewConnection = needsNewConnection;
        server.enter();
    }

    /** Returns null if no server is healthy. */
    static @Nullable Attempt first(Message message, long now) {
        Server loggedIn = message.logins.server(message.route.servers(), message.forwarding.client(), now);
        Server server = loggedIn == null ? message.route.servers().choose(now) : loggedIn;
        return server == null ? null : new Attempt(message, server, List.of(), false);
    }

    /** Holds a failure before any response against the server, and returns the next attempt if one is safe. */
    @Nullable
    Attempt afterFailure(Failure failure, boolean wanted, long now) {
        Resends resends = message.resends;
        StreamLease<?> stream = lease;
        boolean stillWanted = wanted && (resends == null || resends.body.promise());
        if (failure == Failure.NOT_PROCESSED
                && resends != null
                && resends.allowAnother(stream != null && stream.wasRetiredInOrder())) {
            return stillWanted ? new Attempt(message, server, triedBefore, false) : null;
        }
        // The server may close an idle connection just as a request sets out on it. That is no fault of the server.
        boolean staleConnection = failure == Failure.SERVER_CLOSED && reused && !needsNewConnection;
        if (staleConnection && replayable()) {
            return stillWanted ? new Attempt(message, server, triedBefore, true) : null;
        }
        if (failure.isOfAddress() && !connected && addresses.size() > 1) {
            // The server has not failed until each of its addresses has, and this is no retry.
            List<Endpoint> others = addresses.subList(1, addresses.size());
            return stillWanted ? new Attempt(message, server, others, triedBefore, needsNewConnection) : null;
        }
        if (!failure.serversFault) {
            return null;
        }
        if (stream == null || (connected && failure != Failure.SERVER_CLOSED) || stream.isFirstToLoseConnection()) {
            message.route.servers().failed(server, now);
        }
        if (failure == Failure.BAD_RESPONSE && stream == null) {
            server.speaksNoHttp1(pool().name());
        }
        if (failure == Failure.SERVER_TIMEOUT || failure == Failure.BAD_RESPONSE) {
            // The server has done the work, or is still doing it.
            return null;
        }
        if (connected && !replayable() && failure != Failure.NOT_PROCESSED) {
            // The server may have acted on it, or the body is gone (RFC 9110, section 9.2.2).
            return null;
        }
        if (!stillWanted || number() >= pool().retry().attempts()) {
            return null;
        }
        List<Server> tried = new ArrayList<>(triedBefore);
        tried.add(server);
        Server other = message.route.servers().chooseForRetry(tried, now);
        return other == null ? null : new Attempt(message, other, tried, false);
    }

    /** Ends this attempt before it has begun, for one like it at another server. */
    Attempt movedTo(Server other) {
        end();
        return new Attempt(message, other, triedBefore, needsNewConnection);
    }

    List<Server> triedBefore() {
        return triedBefore;
    }

    /** Holds against the server that it closed or stalled within its response's body. */
    void cutBody(Failure failure, long now) {
        StreamLease<?> stream = lease;
        if (!ended && (stream == null || failure != Failure.SERVER_CLOSED || stream.isFirstToLoseConnection())) {
            message.route.servers().cutBody(server, now);
        }
    }

    int number() {
        return triedBefore.size() + 1;
    }

    void connected(boolean onKeptAlive) {
        connected = true;
        reused = onKeptAlive;
        if (addresses.size() < server.endpoints().size()) {
            server.prefer(endpoint.shared());
        }
    }

    void sent(long now) {
        sentAt = now;
        sent = true;
    }

    /** Notes a head or data from the server. */
    void heard() {
        StreamLease<?> stream = lease;
        if (stream != null) {
            stream.heard();
        }
    }

    boolean isSent() {
        return sent;
    }

    /** Time since the last request byte, or -1 if the request is not all sent. */
    long latencyNanos(long now) {
        return sent ? now - sentAt : -1;
    }

    /** True if the server goes on working whether or not anybody waits, and so keeps its permit. gRPC cancels. */
    boolean outlivesClient() {
        return sent
                && pool().onClientDisconnect() == PoolConfig.OnDisconnect.HOLD
                && !message.route.carriesGrpc(message.request);
    }

    /** Safe to repeat. */
    void end() {
        if (!ended) {
            ended = true;
            server.exit();
            StreamLease<?> stream = lease;
            if (stream != null && !connected) {
                stream.close();
            }
        }
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public Failure connectFailure(Throwable cause) {
        Failure failure = ConnectFaults.classify(cause);
        // For a socket file without write permission the JDK throws BindException, as for a lack of local ports.
        if (endpoint.isUnix() && (failure == Failure.CONNECT_FAILED || cause instanceof BindException)) {
            server.socketFailed(pool().name(), cause);
            return Failure.CONNECT_FAILED;
        }
        if (failure == Failure.BAD_CERTIFICATE || failure == Failure.TLS_FAILED) {
            server.tlsFailed(pool().name(), cause);
        } else if (failure == Failure.WRONG_PROTOCOL) {
            server.speaksNoHttp2(pool().name(), cause.getCause() == null ? cause : cause.getCause());
        }
        return failure;
    }

    @Override
    public String target() {
        return message.target;
    }

    @Override
    public void writeFields(FieldSink sink) {
        FieldSink wire = endpoint.isHttp2() ? ClientRequest.forHttp2(sink) : sink;
        fields().forEach(message.deadline == null ? wire : message.deadline.updating(wire));
    }

    private Fields fields() {
        Fields usual = to -> message.request.writeFields(to, host(), message.forwarding);
        Fields framed = message.pipes == null ? usual : message.pipes.toServer(usual);
        return message.edits.toServer(message.trace.propagate(framed), message.request, message.forwarding);
    }

    private String host() {
        String host = pool().host() == PoolConfig.HostHeader.PRESERVE ? message.request.host() : null;
        return host == null ? server.hostField() : host;
    }

    @Override
    public String authority() {
        String edited = message.edits.request().equals(HeaderEdits.NONE) ? null : fields().first("Host");
        return edited == null ? host() : edited;
    }

    @Override
    public <W extends Http2Wire> StreamLease<W> lease(Http2Connections<W> connections) {
        StreamLease<W> taken = connections.lease(endpoint, message.route.timeouts());
        lease = taken;
        return taken;
    }

    @Override
    public List<ByteBuffer> uploadedBefore() {
        return message.resends == null ? List.of() : message.resends.body.take();
    }

    @Override
    public Framing framing() {
        return message.pipes != null && message.pipes.hasWholeRequest() ? Framing.LENGTH : message.request.framing();
    }

    @Override
    public boolean expectsContinue() {
        return message.request.expectsContinue() && (message.pipes == null || !message.pipes.hasInvited());
    }

    @Override
    public boolean needsNewConnection() {
        return needsNewConnection;
    }

    @Override
    public boolean replayable() {
        return message.request.isIdempotent() && (message.bodyInMemory || framing() == Framing.NONE);
    }

    private PoolConfig pool() {
        return message.route.pool();
    }
}
