package headgate.core.call;

import headgate.core.config.Config;
import headgate.core.config.PoolConfig;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Every timeout and pace rule of one call.
 *
 * <p>An engine reports on four {@link Leg}s whom it waits for, and what was written. What was read it reports through
 * {@link ProxyCall#uploaded} and {@link ProxyCall#downloaded}. No wait of the engine, for a ticket or a connection
 * either, may outlast {@link #nanosLeft}. It then asks {@link #expired}, and either fails the call or waits again.
 * Any report, and any step, may shorten the time left.
 *
 * <ul>
 *   <li>A connection is made within {@code timeouts.connect}.
 *   <li>The response head comes within {@code timeouts.response} of the server's taking the whole request.
 *   <li>A server stalls when it is waited on and no leg has moved for {@code timeouts.stall}. It does not stall while
 *       the client is waited on, since it may be waiting for the client too.
 *   <li>A client moves {@code min-rate}'s worth of bytes within each {@code stall-timeout} that it is waited on.
 *   <li>The client of a stream may be silent, and may read at any pace, but must take something within {@code
 *       stall-timeout}. A stream that is silent both ways for {@code timeouts.stall} ends.
 *   <li>The client's own deadline ends any wait but one for the client to take the response.
 *   <li>A client that ends its input within the response has left, once the server is silent for 300 ms.
 *   <li>A call ends at once when a body backs up and the memory budget has no room for it.
 * </ul>
 */
public final class Deadlines {
    /** What {@link #nanosLeft} gives while no rule runs. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final long DOUBT_NANOS = 300_000_000;

    private enum Stage {
        /** No server is involved. */
        LOCAL,
        CONNECTING,
        SENDING,
        SENT,
        RESPONDED
    }

    private final LongSupplier clock;
    private final long clientWindowNanos;
    private final Leg fromClient;
    private final Leg toServer;
    private final Leg fromServer;
    private final Leg toClient;

    private @Nullable CallMemory memory;
    private long connectNanos;
    private long responseNanos;
    private long stallNanos;
    private long clientDeadline;
    private volatile boolean hasClientDeadline;
    private volatile boolean stream;
    private volatile boolean readsServerAhead;
    private volatile boolean clientInDoubt;

    private volatile CallTiming timing = CallTiming.NONE;
    private volatile Stage stage = Stage.LOCAL;
    private volatile long stageSince;

    Deadlines(Config.Clients clients, LongSupplier clock, long now) {
        this.clock = clock;
        clientWindowNanos = clients.stallTimeout().toNanos();
        long quota = Math.max(1, (long) (clients.minRate() * (clientWindowNanos / 1e9)));
        fromClient = new Leg(clock, quota, now, () -> {});
        toClient = new Leg(clock, quota, now, this::reportPause);
        toServer = new Leg(clock, 1, now, this::reportPause);
        fromServer = new Leg(clock, 1, now, () -> {});
    }

    /** For a body that moves between a client and the framework's own filters, where only the client's pace counts. */
    public static Deadlines withoutCall(Config.Clients clients, Traffic traffic) {
        return new Deadlines(clients, traffic.clock, traffic.now());
    }

    /** Waited on while the call wants more of the request's body, or of a tunnel's input, and has none. */
    public Leg fromClient() {
        return fromClient;
    }

    /** Waited on while the server's socket or flow-control window holds bytes back. */
    public Leg toServer() {
        return toServer;
    }

    /** Waited on while the call wants more of the response and has none. Before the head it need not be reported. */
    public Leg fromServer() {
        return fromServer;
    }

    /** Waited on while the client's socket or flow-control window holds bytes back. */
    public Leg toClient() {
        return toClient;
    }

    /** The time until a rule expires if nothing more is reported, or {@link #NEVER}. Zero or less once one has. */
    public long nanosLeft() {
        if (isStarved()) {
            return 0;
        }
        long now = clock.getAsLong();
        return Math.min(Math.min(clientDeadlineLeft(now), doubtLeft(now)), Math.min(clientLeft(now), serverLeft(now)));
    }

    /** Why the call must fail now, or null if it may go on. */
    public @Nullable Failure expired() {
        if (isStarved()) {
            return Failure.MEMORY_EXHAUSTED;
        }
        long now = clock.getAsLong();
        if (clientDeadlineLeft(now) <= 0) {
            return Failure.DEADLINE_EXCEEDED;
        }
        if (doubtLeft(now) <= 0) {
            return Failure.CLIENT_GONE;
        }
        if (clientLeft(now) <= 0) {
            return Failure.CLIENT_TIMEOUT;
        }
        if (serverLeft(now) <= 0) {
            return stage == Stage.CONNECTING ? Failure.CONNECT_TIMEOUT : Failure.SERVER_TIMEOUT;
        }
        return null;
    }

    private boolean isStarved() {
        return memory != null && memory.isStarved();
    }

    private long clientDeadlineLeft(long now) {
        return hasClientDeadline ? clientDeadline - now : NEVER;
    }

    private long doubtLeft(long now) {
        return clientInDoubt && stage == Stage.RESPONDED && fromServer.isWaiting()
                ? DOUBT_NANOS - fromServer.waitedNanos(now)
                : NEVER;
    }

    private long clientLeft(long now) {
        return Math.min(stream ? silenceLeft(now) : paceLeft(fromClient, now), paceLeft(toClient, now));
    }

    /** Before its response head, a gRPC stream waits on nobody but its client. */
    private long silenceLeft(long now) {
        return stage == Stage.SENDING ? stallLeft(fromClient, now) : NEVER;
    }

    private long paceLeft(Leg leg, long now) {
        return leg.isWaiting() ? clientWindowNanos - leg.waitedNanos(now) : NEVER;
    }

    private long serverLeft(long now) {
        return switch (stage) {
            case LOCAL -> NEVER;
            case CONNECTING -> connectNanos - (now - stageSince);
            case SENDING -> stallLeft(toServer, now);
            case SENT ->
                toServer.isWaiting()
                        ? stallLeft(toServer, now)
                        : responseNanos - Math.min(now - stageSince, now - toServer.lastMovedAt());
            case RESPONDED -> {
                boolean awaitsUpload = fromClient.isWaiting() && !stream;
                yield Math.min(stallLeft(toServer, now), awaitsUpload ? NEVER : stallLeft(fromServer, now));
            }
        };
    }

    private long stallLeft(Leg leg, long now) {
        if (readsServerAhead && leg.equals(fromServer) && leg.isWaiting()) {
            return stallNanos - Math.min(leg.waitedNanos(now), now - toServer.lastMovedAt());
        }
        if (!leg.isWaiting() || toClient.isWaiting()) {
            return NEVER;
        }
        long uploadQuiet = Math.min(now - fromClient.lastMovedAt(), now - toServer.lastMovedAt());
        long downloadQuiet = Math.min(now - fromServer.lastMovedAt(), now - toClient.lastMovedAt());
        return stallNanos - Math.min(leg.waitedNanos(now), Math.min(uploadQuiet, downloadQuiet));
    }

    void chargeTo(CallMemory call) {
        memory = call;
        toServer.chargeTo(call.upload);
        toClient.chargeTo(call.download);
    }

    /** While bytes are held back by either side, the call is not waiting for the server to speak. */
    void reportPausesTo(CallTiming callTiming) {
        timing = callTiming;
    }

    /** Each direction may report from its own thread, hence the lock. */
    private synchronized void reportPause() {
        timing.pause(toClient.isWaiting() || toServer.isWaiting());
    }

    void setClientDeadline(long at) {
        clientDeadline = at;
        hasClientDeadline = true;
    }

    void dropClientDeadline() {
        hasClientDeadline = false;
    }

    void awaitingSlot() {
        stage = Stage.LOCAL;
    }

    /** An HTTP/2 connection times its own connect, and then has the response timeout to send its SETTINGS. */
    void connectingHttp2(PoolConfig.Timeouts timeouts, long now) {
        connecting(timeouts, now);
        connectNanos += responseNanos;
    }

    void connecting(PoolConfig.Timeouts timeouts, long now) {
        connectNanos = timeouts.connect().toNanos();
        responseNanos = timeouts.response().toNanos();
        stallNanos = timeouts.stall().toNanos();
        toServer.reset(now);
        fromServer.reset(now);
        enter(Stage.CONNECTING, now);
    }

    void connected() {
        stage = Stage.SENDING;
    }

    /** The upload's thread may report this while the call's thread reports the response, hence the lock. */
    synchronized void requestSent(long now) {
        fromClient.waiting(false);
        if (stage == Stage.SENDING) {
            enter(Stage.SENT, now);
        }
    }

    synchronized void responded(long now) {
        fromServer.moved(1, now);
        stage = Stage.RESPONDED;
    }

    /** The client may have closed. Only a write would tell, and a silent server gives nothing to write. */
    void doubtClient() {
        clientInDoubt = true;
    }

    /** The call is a WebSocket, an event stream or the like, which may stay open for as long as both sides want. */
    void becomeStream() {
        stream = true;
        toClient.dropQuota();
    }

    /** The response goes into a pipe, so a server that is waited on is not held up by the client. */
    void readServerAhead() {
        readsServerAhead = true;
    }

    /** Nothing more is wanted of the server or of the request: all that is left is for the client to take the rest. */
    synchronized void serverDone() {
        stage = Stage.LOCAL;
        dropClientDeadline();
        fromClient.waiting(false);
    }

    private void enter(Stage next, long now) {
        stageSince = now;
        stage = next;
    }
}
