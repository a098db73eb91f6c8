package headgate.core.call;

import static java.util.Objects.requireNonNull;

import headgate.core.config.PoolConfig;
import headgate.core.http.ClientRequest;
import headgate.core.http.Fields;
import headgate.core.http.Forwarding;
import headgate.core.http.Framing;
import headgate.core.http.OwnAnswer;
import headgate.core.http.Protocol;
import headgate.core.http.Reason;
import headgate.core.http.RequestHead;
import headgate.core.http.ServerResponse;
import headgate.limits.Admission;
import headgate.limits.Permit;
import headgate.limits.Refusal;
import headgate.limits.Ticket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its head to its last byte. The engine reports events, and the call answers each with the next
 * {@link Step}. It makes every decision, does no I/O and never blocks, so a virtual thread and an event loop can drive
 * it alike.
 *
 * <pre>
 * start ─► (ReadBody | BufferBody)? ─► Wait* ─► Forward+ ─► Relay | Tunnel ─► Done
 *    any of these may end instead in Reply ─► Done, or in Abort
 *    under per-server, a Wait may also come between two Forwards
 * </pre>
 *
 * <p>One thread at a time drives a call and closes it. Only {@link #clientLeft} and the upload's events may come from
 * another. {@code clientLeft} sets its flag and then looks for a ticket, while the driver stores its ticket and then
 * looks at the flag. Both are volatile, so one side always sees the other, and a client that has left is never
 * forwarded.
 */
public final class ProxyCall implements AutoCloseable {
    private final Snapshot snapshot;
    private final Traffic traffic;
    private final ClientConnection client;
    private final ClientRequest request;
    private final Forwarding forwarding;
    private final CallRouting routing;
    private final CallMemory memory;
    private final BodyLimits bodies;
    private final CallNotes notes;
    private final Deadlines deadlines;
    private final long openedAt;
    private final boolean tooLate;

    private boolean bodyInMemory;
    private @Nullable BodyPipes pipes;
    private long waitingSince;
    private @Nullable ClientDeadline clientDeadline;
    /** The client has had its answer, and the call only waits for the server to finish. */
    private boolean answeredEarly;

    /** From the first attempt on. */
    private @Nullable CallOutcome outcome;

    private boolean closed;

    /** Only towards an HTTP/2 server. */
    private @Nullable Resends resends;

    private volatile boolean clientGone;
    private volatile boolean inputEnded;
    private volatile boolean queued;
    private volatile @Nullable CallPermits permits;
    private volatile CallTiming timing = CallTiming.NONE;
    private volatile @Nullable Attempt attempt;
    private volatile @Nullable ServerResponse response;

    public ProxyCall(Snapshot snapshot, Traffic traffic, ClientConnection client, RequestHead head, Arrival arrival) {
        this.snapshot = snapshot;
        this.traffic = traffic;
        this.client = client;
        this.openedAt = arrival.at();
        this.tooLate = arrival.tooLate();
        this.request = new ClientRequest(head);
        this.forwarding = Forwarding.of(request, client.peer, snapshot.config().trustedProxies());
        this.routing = new CallRouting(snapshot, request, forwarding);
        this.memory = new CallMemory(traffic.memory());
        this.bodies = new BodyLimits(snapshot.config().clients(), traffic, memory);
        this.notes = new CallNotes(request, forwarding, snapshot.tracer());
        this.deadlines = new Deadlines(snapshot.config().clients(), traffic.clock, openedAt);
        deadlines.chargeTo(memory);
        traffic.callsStarted.increment();
    }

    public Step start() {
        if (!memory.open(request)) {
            notes.reason = Reason.MEMORY_EXHAUSTED;
            return abort();
        }
        Reason refusal = routing.decide(client, tooLate, memory, notes);
        if (refusal != null) {
            return reply(refusal);
        }
        OwnAnswer own = routing.answer();
        return own == null ? follow(routing.route()) : answer(null, own);
    }

    private Step follow(Route route) {
        boolean grpcStream = route.carriesGrpc(request) && request.framing() == Framing.CHUNKED;
        if (grpcStream) {
            deadlines.becomeStream();
        }
        bodies.follow(route.config(), grpcStream);
        if (bodies.isTooLarge(request.length())) {
            return reply(Reason.BODY_TOO_LARGE);
        }
        if (route.pool().protocol() == PoolConfig.ServerProtocol.HTTP2) {
            if (request.isWebSocket()) {
                return reply(Reason.WEBSOCKET_UNSUPPORTED);
            }
            resends = new Resends(new SentBody(memory));
        }
        clientDeadline = ClientDeadline.of(request, snapshot.config().deadlineHeader(), traffic.clock, openedAt);
        if (clientDeadline != null) {
            deadlines.setClientDeadline(clientDeadline.at());
        }
        permits = new CallPermits(route, request, forwarding, snapshot.config().priorityHeader());
        notes.permits = permits;
        pipes = BodyPipes.of(snapshot.config(), route, request, traffic.spill(), memory);
        if (bodies.tryReadAhead(request)) {
            return new Step.ReadBody((int) request.length());
        }
        Step buffer = pipes == null ? null : pipes.bufferRequest();
        return buffer == null ? admit() : buffer;
    }

    /** Call it for each piece of a {@link Step.BufferBody}. False means {@link Failure#BODY_TOO_LARGE}. */
    public boolean buffered(int bytes) {
        deadlines.fromClient().moved(bytes);
        requireNonNull(pipes).buffered(bytes);
        return !bodies.isTooLarge(pipes.bufferedBytes());
    }

    /** Ends a {@link Step.BufferBody}. {@code whole} is false if the pipe is full and the client has more to send. */
    public Step bodyBuffered(boolean whole) {
        requireNonNull(pipes).bufferingEnded(whole);
        deadlines.fromClient().waiting(false);
        return admit();
    }

    public Step bodyRead() {
        bodyInMemory = true;
        deadlines.fromClient().waiting(false);
        notes.requestBytes = request.length();
        return admit();
    }

    /** The ticket of the last {@link Step.Wait} is decided. */
    public Step decided() {
        notes.queuedNanos += traffic.now() - waitingSince;
        Attempt waiting = attempt;
        if (waiting == null) {
            return admit();
        }
        return clientGone || closed
                ? abort()
                : withSlot(waiting, requireNonNull(permits).slotDecision());
    }

    private Step admit() {
        if (clientGone || closed || (inputEnded && !holdsForClient())) {
            return abort();
        }
        if (isPastClientDeadline()) {
            return reply(Reason.DEADLINE_EXCEEDED);
        }
        var admission = requireNonNull(permits).advance(notes.queuedNanos);
        if (clientGone) {
            return abort();
        }
        return switch (admission) {
            case Permit _ -> {
                var message = new Attempt.Message(
                        routing.route(),
                        request,
                        forwarding,
                        client.logins,
                        routing.target(),
                        routing.edits(),
                        notes.trace,
                        bodyInMemory,
                        pipes,
                        clientDeadline,
                        resends);
                Attempt first = Attempt.first(message, traffic.now());
                yield first == null ? reply(Reason.NO_HEALTHY_SERVER) : findSlot(first);
            }
            case Ticket ticket -> await(ticket);
            case Refusal refusal -> reply(CallPermits.reasonFor(refusal));
        };
    }

    private boolean isPastClientDeadline() {
        return clientDeadline != null && clientDeadline.hasPassed(traffic.now());
    }

    private Step findSlot(Attempt next) {
        var slot = requireNonNull(permits).takeSlot(next, notes.queuedNanos);
        if (slot == null) {
            return forward(next);
        }
        Attempt placed = slot.server().equals(next.server) ? next : next.movedTo(slot.server());
        attempt = placed;
        return clientGone ? abort() : withSlot(placed, slot.admission());
    }

    private Step withSlot(Attempt next, Admission slot) {
        return switch (slot) {
            case Permit _ -> isPastClientDeadline() ? reply(Reason.DEADLINE_EXCEEDED) : forward(next);
            case Ticket ticket -> {
                deadlines.awaitingSlot();
                yield await(ticket);
            }
            case Refusal refusal -> reply(CallPermits.reasonFor(refusal));
        };
    }

    /** While a request waits, its body backs up in the engine. */
    private Step await(Ticket ticket) {
        queued = true;
        if (inputEnded) {
            return abort();
        }
        waitingSince = traffic.now();
        return memory.upload.reserve() ? new Step.Wait(ticket) : reply(Reason.MEMORY_EXHAUSTED);
    }

    private Step forward(Attempt next) {
        queued = false;
        if (notes.attempt == null) {
            timing = requireNonNull(permits).startTiming();
            deadlines.reportPausesTo(timing);
            outcome = new CallOutcome(notes, timing, clientDeadline, traffic.clock);
        }
        if (next.endpoint().isHttp2()) {
            deadlines.connectingHttp2(routing.route().timeouts(), traffic.now());
        } else {
            deadlines.connecting(routing.route().timeouts(), traffic.now());
        }
        // A connection that is slow to come is no sign that the call is idle.
        timing.pause(true);
        attempt = next;
        notes.attempt = next;
        notes.trace.forwarding(notes, routing.target());
        return next;
    }

    /** While there is no connection to the server, call it as the request's body arrives, with the total so far. */
    public void holdsUnsent(long bytes) {
        if (bytes > MemoryBudget.Use.SMALL) {
            memory.upload.backedUp(true);
        }
    }

    /** Call it just before the first request byte is written. */
    public void connected(boolean reused) {
        requireNonNull(attempt).connected(reused);
        deadlines.connected();
        timing.sending();
        timing.pause(false);
    }

    /**
     * Call it for each piece that is read of the request's body or of a tunnel's input, before it is sent on. False
     * means {@link Failure#BODY_TOO_LARGE}.
     */
    public boolean uploaded(int bytes) {
        deadlines.fromClient().moved(bytes);
        ServerResponse answered = response;
        if (answered != null && answered.isUpgrade()) {
            return true;
        }
        timing.sending();
        long total = notes.requestBytes + bytes;
        notes.requestBytes = total;
        return !bodies.isTooLarge(total);
    }

    /** As {@link #uploaded(int)}, and needed towards an HTTP/2 server. It may copy the piece, and does not move it. */
    public boolean uploaded(ByteBuffer piece) {
        if (resends != null && !bodyInMemory) {
            resends.body.add(piece);
        }
        return uploaded(piece.remaining());
    }

    /** Call it just before the write that carries the request's last bytes, so that no response can overtake it. */
    public void requestSent() {
        long now = traffic.now();
        requireNonNull(attempt).sent(now);
        deadlines.requestSent(now);
        timing.sent();
    }

    /** Unless the step is a Relay or a Tunnel, the engine closes the connection that this response came on. */
    public Step responded(int status, Protocol protocol, Fields fields) {
        return responded(status, fields, ServerResponse.check(request, status, protocol, fields));
    }

    /**
     * As {@link #responded}, from an HTTP/2 server. If the relay's framing is {@code NONE}, the head must end an HTTP/2
     * client's stream too, as gRPC's trailers-only answer needs.
     *
     * @param fields without {@code :status}
     */
    public Step respondedHttp2(int status, Fields fields, boolean endsStream) {
        return responded(status, fields, ServerResponse.checkHttp2(request, status, fields, endsStream));
    }

    private Step responded(int status, Fields fields, @Nullable ServerResponse checked) {
        if (checked == null) {
            return failed(Failure.BAD_RESPONSE);
        }
        Attempt current = requireNonNull(attempt);
        CallPermits held = requireNonNull(permits);
        response = checked;
        notes.trace.responded(status);
        if (checked.keepAliveSeconds() >= 0) {
            current.endpoint().closesIdleAfter(checked.keepAliveSeconds());
        }
        long now = traffic.now();
        deadlines.responded(now);
        current.heard();
        dropSentBody();
        notes.serverNanos = current.latencyNanos(now);
        if (status < 500) {
            current.server.working(notes.serverNanos);
        }
        requireNonNull(outcome).responded(status, fields, request.isGrpc());
        if (answeredEarly) {
            return finished();
        }
        if (clientGone) {
            outcome.endedAtHead();
            return abort();
        }
        memory.responded(checked, checked.isStream());
        // A long body will back up. Where the request may be sent again, a refusal is better than a cut.
        boolean reservesNow = checked.length() > CallMemory.BACKLOG && request.isIdempotent();
        if (memory.isStarved() || (reservesNow && !memory.download.reserve())) {
            return reply(Reason.MEMORY_EXHAUSTED);
        }
        notes.status = status;
        if (checked.isStream()) {
            deadlines.becomeStream();
            held.releaseForStream(checked.isUpgrade(), notes.serverNanos);
        }
        Fields relayed =
                routing.edits().fromServer(checked::writeFields, request, forwarding, current.server.hostField());
        Step relay = Relays.of(status, checked, relayed, request.head().protocol(), closesClient(), pipes);
        if (pipes != null && pipes.pipesResponse()) {
            deadlines.readServerAhead();
        }
        return relay;
    }

    /** Call it with the response's trailers, before {@link #serverFinished}. */
    public void trailers(Fields trailers) {
        requireNonNull(outcome).trailers(trailers);
    }

    /**
     * Ask on {@link Step.Abort}. If it is not null, end the client's response with these trailers in place of cutting
     * it off, so that a gRPC client learns why.
     */
    public @Nullable Fields abortTrailers() {
        return outcome == null ? null : outcome.trailersOfCut();
    }

    private void dropSentBody() {
        if (resends != null) {
            resends.body.drop();
        }
    }

    /**
     * Ask when the client is not taking the response. True means: go on reading it into memory, up to {@link
     * headgate.core.http.WireLimits#READ_AHEAD} bytes and its end.
     */
    public boolean mayReadAhead() {
        return !closed && (pipes == null || !pipes.pipesResponse()) && bodies.tryReadAhead(requireNonNull(response));
    }

    /** The response's last byte has been read. Call it before waiting on the client, since it frees the permit. */
    public void serverFinished() {
        requireNonNull(attempt).server.finishedBody();
        requireNonNull(outcome).succeeded();
        release();
    }

    /** Call it for each piece of the response's body, or of a tunnel's output, as soon as it is read. */
    public void downloaded(int bytes) {
        deadlines.fromServer().moved(bytes);
        timing.received();
        notes.responseBytes += bytes;
        requireNonNull(attempt).heard();
        // A tunnel's pings and an error's body do not show that requests are served.
        if (notes.status >= 200 && notes.status < 500) {
            requireNonNull(attempt).server.working(0);
        }
    }

    public Step finished() {
        // A half-close looks like a close, which is far more common, so it counts as the client's leaving.
        notes.complete = !inputEnded;
        if (response != null) {
            requireNonNull(outcome).succeeded();
        }
        release();
        return Step.Done.DONE;
    }

    public Step failed(Failure reported) {
        // A gRPC server resets the stream at the client's deadline, perhaps before our own timer has run.
        Failure failure =
                reported == Failure.STREAM_RESET && isPastClientDeadline() ? Failure.DEADLINE_EXCEEDED : reported;
        notes.trace.attemptFailed(failure.reason);
        if ((notes.status != 0 && !answeredEarly) || closed) {
            // The head is out, so all that is left is to show that the body is not whole.
            if (failure.serversFault && !closed && notes.reason == null && isRelayingBody()) {
                requireNonNull(attempt).cutBody(failure, traffic.now());
            }
            notes.reason = notes.reason == null ? failure.reason : notes.reason;
            if (response != null) {
                // Trailers would wait behind the data that a stalled client is not taking.
                boolean takesTrailers = request.head().protocol() == Protocol.HTTP_2
                        && !deadlines.toClient().isWaiting();
                requireNonNull(outcome).cut(failure, takesTrailers);
            }
            return abort();
        }
        Attempt current = attempt;
        if (current != null) {
            if (failure == Failure.DEADLINE_EXCEEDED && current.outlivesClient()) {
                answeredEarly = true;
                deadlines.dropClientDeadline();
                return answer(Reason.DEADLINE_EXCEEDED);
            }
            long now = traffic.now();
            current.end();
            Attempt next = current.afterFailure(failure, !clientGone && !answeredEarly && !isPastClientDeadline(), now);
            if (next != null) {
                return findSlot(next);
            }
            if (outcome != null && (failure.serversFault || failure == Failure.DEADLINE_EXCEEDED)) {
                outcome.failed(failure);
            }
        }
        if (answeredEarly) {
            return finished();
        }
        return failure.reason == null || clientGone ? abort() : reply(failure.reason);
    }

    /**
     * An HTTP/1 client has ended its input after a whole request. It has closed, or only shut its sending half (RFC
     * 9112, section 9.6), and the two look the same. From any thread.
     *
     * @return true if that counts as leaving, so that the engine goes on with {@link #clientLeft}; false if the engine
     *     must keep the socket open for the answer
     */
    public boolean clientEndedInput() {
        inputEnded = true;
        boolean leaves = permits != null && (queued || !holdsForClient() || (response != null && !isRelayingBody()));
        if (response != null) {
            deadlines.doubtClient();
        } else if (!leaves && attempt != null && notes.status == 0) {
            countAbandoned();
        }
        return leaves;
    }

    /** A stream has no planned end, so its being cut says little about the server. */
    private boolean isRelayingBody() {
        ServerResponse answered = response;
        return answered != null && !answered.isStream();
    }

    private boolean holdsForClient() {
        return routing.route().pool().onClientDisconnect() == PoolConfig.OnDisconnect.HOLD;
    }

    /**
     * The client has closed its connection. Safe to repeat, and from any thread.
     *
     * @return true if the engine must drop the server's connection now and end in {@link Failure#CLIENT_GONE}; false
     *     if it must go on waiting for the response head, since the server is still working
     */
    public boolean clientLeft() {
        clientGone = true;
        deadlines.dropClientDeadline();
        CallPermits held = permits;
        if (held != null) {
            held.leaveQueue();
        }
        Attempt current = attempt;
        boolean endsNow = current == null || response != null || !current.outlivesClient();
        if (!endsNow && notes.status == 0) {
            countAbandoned();
        }
        return endsNow;
    }

    private void countAbandoned() {
        if (notes.markAbandoned()) {
            routing.observer().abandoned();
        }
    }

    public Deadlines deadlines() {
        return deadlines;
    }

    /** Settles permits, the server's count, buffers and metrics. Safe to repeat. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            release();
            if (pipes != null) {
                pipes.close();
                notes.requestBytes = Math.max(notes.requestBytes, pipes.bufferedBytes());
            }
            bodies.release();
            memory.close();
            notes.totalNanos = traffic.now() - openedAt;
            if (!notes.complete && notes.reason == null) {
                countAbandoned();
            }
            routing.observer().ended(notes);
            notes.trace.ended(notes);
        } finally {
            traffic.callsEnded.increment();
        }
    }

    private Step reply(Reason reason) {
        release();
        return answer(reason);
    }

    private Step answer(Reason reason) {
        return answer(reason, OwnReplies.to(request, forwarding, reason, notes, snapshot.errorPage()));
    }

    private Step answer(@Nullable Reason reason, OwnAnswer own) {
        memory.answeredLocally();
        notes.status = own.status();
        notes.reason = reason;
        boolean malformed = request.fault() != null && request.head().protocol() != Protocol.HTTP_2;
        OwnAnswer edited = own.withFields(routing.edits().response().applyTo(own.fields(), request, forwarding));
        var answer = new Step.Reply(reason, edited, request, malformed || closesClient(), answeredEarly);
        notes.responseBytes = answer.body().remaining();
        return answer;
    }

    private Step abort() {
        release();
        return Step.Abort.ABORT;
    }

    /** In HTTP/1 the next request lies behind this one's body, so a body that is not all read ends the connection. */
    private boolean closesClient() {
        if (client.surplus || traffic.isDraining()) {
            return true;
        }
        Attempt current = attempt;
        boolean bodyRead = request.framing() == Framing.NONE
                || bodyInMemory
                || (pipes != null && pipes.hasWholeRequest())
                || (current != null && current.isSent());
        return request.head().protocol() != Protocol.HTTP_2 && !(bodyRead && request.isPersistent());
    }

    private void release() {
        deadlines.serverDone();
        dropSentBody();
        if (pipes != null) {
            pipes.closeRequest();
        }
        Attempt current = attempt;
        if (current != null) {
            current.end();
        }
        CallPermits held = permits;
        if (held != null) {
            held.release();
        }
    }
}
