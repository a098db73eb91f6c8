package headgate.loom.call;

import headgate.core.call.Failure;
import headgate.core.call.ProxyCall;
import headgate.core.call.Step;
import headgate.core.http.Fields;
import headgate.core.http.Framing;
import headgate.limits.Ticket;
import headgate.loom.client.ClientExchange;
import headgate.loom.io.Alarm;
import headgate.loom.io.FieldList;
import headgate.loom.io.Loop;
import headgate.loom.io.TransferException;
import headgate.loom.server.ServerCodec;
import headgate.loom.server.Servers;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request from its head to its last byte: the steps that the core asks for, one after another on one thread. */
final class CallDriver {
    private static final System.Logger LOG = System.getLogger(CallDriver.class.getName());

    final ProxyCall call;
    final ClientExchange client;
    final Alarm alarm;
    final RequestBody body;
    final Download download;
    private final Servers servers;
    private final Loop loop;
    private @Nullable ServerExchange server;
    private boolean askedAboutInput;
    private boolean left;
    private boolean clientEnded;

    CallDriver(ProxyCall call, ClientExchange client, Servers servers) {
        this.call = call;
        this.client = client;
        this.servers = servers;
        this.loop = client.client.link().loop;
        this.alarm = new Alarm(loop, call.deadlines());
        this.body = new RequestBody(call, client, loop.buffers);
        this.download = new Download(call, client, loop.buffers);
        client.claim(alarm);
    }

    void run(Function<ProxyCall, Step> firstStep) {
        boolean whole = false;
        loop.add(alarm);
        try (call) {
            whole = follow(firstStep.apply(call));
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "A call failed because of a bug in Headgate", e);
        } finally {
            loop.remove(alarm);
            endClient(whole);
        }
    }

    /** Returns false if the client must be cut off. */
    private boolean follow(Step first) {
        Step step = first;
        try {
            while (step != Step.Done.DONE && step != Step.Abort.ABORT) {
                try {
                    step = take(step);
                } catch (TransferException e) {
                    if (e.failure() != Failure.DEADLINE_EXCEEDED) {
                        endAttempt();
                    }
                    step = call.failed(e.failure());
                }
            }
        } finally {
            endAttempt();
        }
        return step == Step.Done.DONE || endWith(call.abortTrailers());
    }

    /** A gRPC client learns from trailers why its response ends. Returns false if they cannot be sent. */
    private boolean endWith(@Nullable Fields trailers) {
        if (trailers == null) {
            return false;
        }
        try {
            download.end(trailers, alarm);
            return true;
        } catch (TransferException e) {
            return false;
        }
    }

    private Step take(Step step) throws TransferException {
        return switch (step) {
            case Step.ReadBody(int length) -> readBody(length);
            case Step.BufferBody buffer -> bufferBody(buffer);
            case Step.Wait(Ticket ticket) -> awaitTurn(ticket);
            case Step.Forward forward -> forward(forward);
            case Step.Relay relay -> Objects.requireNonNull(server).relay(relay);
            case Step.Tunnel tunnel -> Objects.requireNonNull(server).tunnel(tunnel);
            case Step.Reply reply -> reply.keepsAttempt() ? replyEarly(reply) : reply(reply);
            case Step.Abort _, Step.Done _ -> step;
        };
    }

    private Step readBody(int length) throws TransferException {
        while (!body.hold(length)) {
            alarm.await();
        }
        return call.bodyRead();
    }

    private Step bufferBody(Step.BufferBody step) throws TransferException {
        if (step.sendsContinue()) {
            client.invite();
        }
        step.pipe().onProgress(alarm::ring);
        while (!body.buffer(step.pipe())) {
            alarm.await();
        }
        return call.bodyBuffered(body.isBufferedWhole());
    }

    private Step awaitTurn(Ticket ticket) throws TransferException {
        endAttempt();
        ticket.onDecision(alarm::ring);
        while (ticket.decision() == null) {
            requireClient();
            long nanos = ticket.nanosLeft();
            if (nanos == 0) {
                ticket.expire();
            } else {
                alarm.await(nanos);
            }
        }
        return call.decided();
    }

    private Step forward(Step.Forward forward) throws TransferException {
        endAttempt();
        requireClient();
        ServerCodec codec = servers.connect(forward, alarm, () -> {
            requireClient();
            call.holdsUnsent(client.received());
            alarm.await();
        });
        server = new ServerExchange(this, forward, codec);
        return server.forward();
    }

    private Step reply(Step.Reply reply) throws TransferException {
        endAttempt();
        send(reply);
        return call.finished();
    }

    /** The server keeps its permit until it has answered, though the client has had its 504. */
    private Step replyEarly(Step.Reply reply) throws TransferException {
        try {
            send(reply);
            endClient(true);
        } catch (TransferException e) {
            call.deadlines().toClient().waiting(false);
            endClient(false);
        }
        return Objects.requireNonNull(server).awaitHead();
    }

    private void send(Step.Reply reply) throws TransferException {
        ByteBuffer content = reply.body();
        Framing framing = content.hasRemaining() ? Framing.LENGTH : Framing.NONE;
        client.startResponse(reply.status(), reply.phrase(), reply::writeFields, framing, reply.closesClient());
        download.add(content);
        download.end(FieldList.NONE, alarm);
    }

    /** True once the client is known to want no answer. A client that has only ended its input may want one. */
    boolean clientHasLeft() {
        if (!left && !clientEnded) {
            left = client.gone();
            if (!left && !askedAboutInput && client.endedInput()) {
                askedAboutInput = true;
                left = call.clientEndedInput();
                if (!left) {
                    client.probe();
                }
            }
        }
        return left;
    }

    void requireClient() throws TransferException {
        if (clientHasLeft()) {
            throw new TransferException(Failure.CLIENT_GONE);
        }
    }

    private void endClient(boolean whole) {
        if (clientEnded) {
            return;
        }
        clientEnded = true;
        if (whole) {
            client.finish();
        } else {
            client.abort();
        }
    }

    private void endAttempt() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
